package io.tablediff.nifi;

import static java.util.Objects.requireNonNull;

import io.tablediff.connection.Sessions;
import io.tablediff.model.DiffException;
import io.tablediff.run.RunContext;
import io.tablediff.run.Watchdog;
import io.tablediff.sql.Cancellation;
import java.util.Optional;
import org.apache.nifi.annotation.lifecycle.OnScheduled;
import org.apache.nifi.annotation.lifecycle.OnUnscheduled;
import org.apache.nifi.processor.AbstractSessionFactoryProcessor;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.ProcessSessionFactory;
import org.apache.nifi.processor.Relationship;
import org.jspecify.annotations.Nullable;

/**
 * What the processors share: the service, a task for each call, and queries that end when the processor is stopped. It is
 * public because NiFi calls its lifecycle methods by reflection.
 */
public abstract class TableDiffProcessor extends AbstractSessionFactoryProcessor {
    static final Relationship FAILURE = relationship(
            "failure", "What could not be done, with the side, the table and the cause in tablediff.error.");

    private volatile @Nullable RunContext runs;
    private volatile Cancellation cancellation = new Cancellation();

    static Relationship relationship(String name, String description) {
        return new Relationship.Builder().name(name).description(description).build();
    }

    /** For an output that a flow need not use. */
    static Relationship optionalRelationship(String name, String description) {
        return new Relationship.Builder()
                .name(name)
                .description(description)
                .autoTerminateDefault(true)
                .build();
    }

    @OnScheduled
    public final void start(ProcessContext context) {
        cancellation = new Cancellation();
        runs = Descriptors.runs(context);
        setRunning(true);
    }

    @OnUnscheduled
    public final void stop() {
        cancellation.cancel();
        setRunning(false);
    }

    @Override
    public final void onTrigger(ProcessContext context, ProcessSessionFactory factory) {
        if (ClusterState.isDisconnected(getNodeTypeProvider())) {
            context.yield();
            return;
        }
        RunContext shared = requireNonNull(runs);
        ProcessSession session = factory.createSession();
        try (Sessions sessions = shared.sessions(cancellation)) {
            work(new Task(context, factory, session, shared, sessions, getLogger()));
            session.commitAsync();
        } catch (Cancellation.CancelledException stopped) {
            session.rollback();
        } catch (DiffException e) {
            getLogger().error("{}", e.getMessage());
            session.rollback(true);
            context.yield();
        } catch (RuntimeException | Error e) {
            session.rollback(true);
            throw e;
        }
    }

    abstract void work(Task task);

    /** The part of a run that stands still while this processor is stopped, if any. */
    Optional<Watchdog.Stage> stage() {
        return Optional.empty();
    }

    private void setRunning(boolean running) {
        RunContext shared = runs;
        if (shared != null) {
            stage().ifPresent(stage -> shared.watchdog().setRunning(stage, getIdentifier(), running));
        }
    }
}
