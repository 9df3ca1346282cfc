package io.tablediff.plan;

import io.tablediff.io.Json;
import java.util.List;

/**
 * The tables that the Tables property stands for.
 *
 * @param leftOut in sentences, what a reader could take to be selected although it is not
 */
public record Selection(List<TablePair> tables, List<String> leftOut) {
    public String fingerprint() {
        return Json.fingerprint(tables);
    }
}
