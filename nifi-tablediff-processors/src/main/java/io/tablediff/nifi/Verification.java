package io.tablediff.nifi;

import io.tablediff.connection.Databases;
import io.tablediff.connection.Sessions;
import io.tablediff.engine.Failures;
import io.tablediff.incremental.ChangeBaseline;
import io.tablediff.model.Side;
import io.tablediff.plan.Selection;
import io.tablediff.plan.TableFinder;
import io.tablediff.plan.TablePair;
import io.tablediff.report.PlanPreview;
import io.tablediff.settings.ChangeDetection;
import io.tablediff.settings.Comparison;
import io.tablediff.settings.ComparisonSpec;
import io.tablediff.settings.SyncPolicy;
import io.tablediff.sql.Cancellation;
import io.tablediff.sql.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.ConfigVerificationResult.Outcome;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.Relationship;

/** The steps behind NiFi's Verify button. They write to no database and leave the checkpoint alone. */
final class Verification {
    private final Sessions sessions;
    private final List<ConfigVerificationResult> results = new ArrayList<>();

    private Verification(Sessions sessions) {
        this.sessions = sessions;
    }

    static List<ConfigVerificationResult> ofComparison(ProcessContext context, Map<String, String> attributes) {
        try (Sessions sessions = Descriptors.engine(context).sessions(new Cancellation())) {
            Verification verification = new Verification(sessions);
            if (verification.connect()) {
                verification.compare(
                        () -> ComparisonProperties.evaluate(context, attributes),
                        Descriptors.engine(context).policy());
            }
            return verification.results;
        }
    }

    static List<ConfigVerificationResult> ofRepair(ProcessContext context, Relationship loop) {
        try (Sessions sessions = Descriptors.engine(context).sessions(new Cancellation())) {
            Verification verification = new Verification(sessions);
            verification.connect();
            boolean connected = context.hasConnection(loop);
            verification.add(
                    "Relationship " + loop.getName(),
                    connected,
                    connected
                            ? "It is connected. The connection must lead back to this processor"
                            : "Connect it back to this processor, or fixes that must wait would be lost");
            return verification.results;
        }
    }

    private boolean connect() {
        boolean connected = true;
        for (Side side : Side.values()) {
            connected &= step("Connect to the " + side, () -> {
                Session session = sessions.on(side);
                return session.metadata(database ->
                                database.getDatabaseProductName() + " " + database.getDatabaseProductVersion())
                        + " at " + session.dialect().catalog().identify(session).url();
            });
        }
        return connected;
    }

    private void compare(Supplier<Comparison> settings, SyncPolicy policy) {
        try {
            Comparison comparison = settings.get();
            Databases databases = Databases.identify(sessions);
            ComparisonSpec spec = ComparisonSpec.parse(comparison);
            TableFinder finder = new TableFinder(sessions, databases);
            Selection selection = finder.selectAndCheck(spec);
            List<TablePair> tables = selection.tables();
            add(
                    "Select tables",
                    true,
                    tables.size() + " selected"
                            + selection.leftOut().stream()
                                    .map(what -> ". Left out: " + what)
                                    .collect(Collectors.joining()));
            Optional<ChangeBaseline> survey = survey(comparison.changes(), databases);
            for (TablePair table : tables) {
                step(
                        "Table " + table.label(),
                        () -> new PlanPreview(finder.plan(spec, table)).verify(sessions, survey, policy));
            }
        } catch (RuntimeException e) {
            add("Select tables", false, Failures.describe(e));
        }
    }

    /** Empty if every run compares all rows, or if the changes cannot be found. */
    private Optional<ChangeBaseline> survey(ChangeDetection changes, Databases databases) {
        List<ChangeBaseline> taken = new ArrayList<>();
        if (changes.keepsMarks()) {
            step("Change Detection", () -> {
                taken.add(ChangeBaseline.take(
                        sessions.on(Side.SOURCE), databases.both().source().defaultSchema(), changes, Map.of()));
                return Stream.concat(Stream.of("By " + changes.method().label()), taken.getFirst().notes().stream())
                        .collect(Collectors.joining(". "));
            });
        }
        return taken.stream().findFirst();
    }

    private boolean step(String name, Supplier<String> check) {
        try {
            add(name, true, check.get());
            return true;
        } catch (RuntimeException e) {
            // A failed statement spoils its transaction for the next step.
            sessions.release();
            add(name, false, Failures.describe(e));
            return false;
        }
    }

    private void add(String step, boolean passed, String explanation) {
        results.add(new ConfigVerificationResult.Builder()
                .verificationStepName(step)
                .outcome(passed ? Outcome.SUCCESSFUL : Outcome.FAILED)
                .explanation(explanation)
                .build());
    }
}
