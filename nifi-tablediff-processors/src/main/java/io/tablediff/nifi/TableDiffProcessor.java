package io.tablediff.nifi;

import static java.util.Objects.requireNonNull;

import io.tablediff.connection.Sessions;
import io.tablediff.engine.Components;
import io.tablediff.engine.DiffEngine;
import io.tablediff.model.DiffException;
import io.tablediff.sql.Cancellation;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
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

    private volatile @Nullable DiffEngine engine;

    /** Not kept over a restart of NiFi, so that it tells of the operator's stops alone. */
    private volatile long stoppedAt;

    private volatile boolean started;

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
        DiffEngine shared = Descriptors.engine(context);
        cancellation = new Cancellation();
        engine = shared;
        if (isPartOfEveryRun()) {
            shared.components()
                    .started(
                            new Components.Component(
                                    getIdentifier(),
                                    stage(),
                                    Descriptors.changed(getPropertyDescriptors(), context),
                                    () -> context.hasConnection(CompareAndBisect.FIXES)),
                            stoppedAt);
        }
        started = true;
    }

    @OnUnscheduled
    public final void stop() {
        cancellation.cancel();
        // NiFi also calls this after a start that has failed.
        stoppedAt = started ? System.currentTimeMillis() : stoppedAt;
        started = false;
        lastEngine().ifPresent(shared -> shared.components().stopped(getIdentifier()));
    }

    @Override
    public final void onTrigger(ProcessContext context, ProcessSessionFactory factory) {
        if (ClusterState.isDisconnected(getNodeTypeProvider())) {
            context.yield();
            return;
        }
        DiffEngine shared = requireNonNull(engine);
        ProcessSession session = factory.createSession();
        try (Sessions sessions = shared.sessions(cancellation)) {
            Task task = new Task(context, factory, session, shared, sessions, getLogger(), new AtomicBoolean());
            work(task);
            session.commitAsync();
            // A table or run that this task has ended gets its verdict at once, and not at an idle processor's next
            // poll.
            if (task.hasMovedRun().get()) {
                shared.confirmer().confirmDue(sessions);
            }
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

    Components.Stage stage() {
        return Components.Stage.NONE;
    }

    /** False for a generator, whose settings belong only to the runs that it starts. */
    boolean isPartOfEveryRun() {
        return true;
    }

    /** Empty if the processor has not run since NiFi started. */
    Optional<DiffEngine> lastEngine() {
        return Optional.ofNullable(engine);
    }

    /** The queues hold nothing to do. While one is full, NiFi shows a processor only its own loop, so that proves nothing. */
    void restIdle(Task task) {
        if (task.context().getAvailableRelationships().containsAll(getRelationships())) {
            task.engine().components().foundNothing(getIdentifier());
        }
        task.rest();
    }
}
