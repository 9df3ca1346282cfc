package io.tablediff.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tablediff.plan.ChangeWindow;
import io.tablediff.plan.Layout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What planning learns about a table.
 *
 * @param identity a hash of both tables' columns and of which tables they are; zero if it is not known
 * @param window null unless only the rows that have changed are compared
 * @param lastFullAt with a window, when every row was last compared; zero if that is not known
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record TableFacts(
        Layout layout,
        long identity,
        boolean filtered,
        @Nullable List<String> excludedColumns,
        @Nullable ChangeWindow window,
        long lastFullAt) {}
