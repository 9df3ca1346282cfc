package io.tablediff.nifi;

import io.tablediff.checkpoint.StateStore;
import java.io.IOException;
import java.util.Map;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.components.state.StateManager;
import org.apache.nifi.components.state.StateMap;
import org.apache.nifi.controller.NodeTypeProvider;

/** The checkpoint in NiFi's cluster state. A session's state is not compare-and-set, so the manager is used directly. */
record ClusterState(StateManager manager, NodeTypeProvider node) implements StateStore {
    @Override
    public Snapshot load() throws IOException {
        requireConnected();
        StateMap loaded = manager.getState(Scope.CLUSTER);
        return new Snapshot() {
            @Override
            public Map<String, String> entries() {
                return loaded.toMap();
            }

            @Override
            public boolean replaceWith(Map<String, String> entries) throws IOException {
                requireConnected();
                return manager.replace(loaded, entries, Scope.CLUSTER);
            }
        };
    }

    static boolean isDisconnected(NodeTypeProvider node) {
        return node.isConfiguredForClustering() && !node.isConnected();
    }

    /** Before NiFi 2.7, a disconnected node silently uses its local store in place of the cluster's. */
    private void requireConnected() throws IOException {
        if (isDisconnected(node)) {
            throw new IOException("this node is not connected to its cluster");
        }
    }
}
