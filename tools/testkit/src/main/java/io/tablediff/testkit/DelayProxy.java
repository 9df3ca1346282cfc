package io.tablediff.testkit;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A loopback TCP proxy that makes a database seem far away. Bytes are delayed while more keep flowing, as on a long
 * wire, so a round trip is slow and a stream is not.
 */
public final class DelayProxy implements AutoCloseable {
    private static final int PACKET_BYTES = 64 * 1024;

    /** What one direction of a connection may hold: room for 640 MB/s at a round trip of 100 ms, yet a bound on memory. */
    private static final int WINDOW_BYTES = 32 * 1024 * 1024;

    private final String directUrl;
    private final URI server;
    private final Duration oneWay;
    private final ServerSocket listener;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicLong bytesToDatabase = new AtomicLong();
    private final AtomicLong bytesFromDatabase = new AtomicLong();

    private DelayProxy(TestDatabase database, Duration roundTrip) throws IOException {
        directUrl = database.url();
        server = URI.create(directUrl.substring("jdbc:".length()));
        oneWay = roundTrip.dividedBy(2);
        listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    }

    public static DelayProxy start(TestDatabase database, Duration roundTrip) {
        if (database.engine() == Engine.H2) {
            throw new IllegalArgumentException("H2 is embedded, so it has no connection to delay");
        }
        try {
            DelayProxy proxy = new DelayProxy(database, roundTrip);
            Thread.ofPlatform().daemon().name("delay-proxy").start(proxy::accept);
            return proxy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The database's JDBC URL through this proxy. The user and the password stay the same. */
    public String url() {
        return directUrl.replace(server.getAuthority(), Endpoint.LOOPBACK + ":" + listener.getLocalPort());
    }

    public long bytesToDatabase() {
        return bytesToDatabase.get();
    }

    public long bytesFromDatabase() {
        return bytesFromDatabase.get();
    }

    /** Breaks every open connection and loses the bytes under way. New connections still work. */
    public void cutConnections() {
        links.forEach(Link::cut);
    }

    @Override
    public void close() {
        closeQuietly(listener);
        cutConnections();
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                new Link(listener.accept()).open();
            } catch (IOException expected) {
                // Either the proxy has closed, or the database is down and the client has lost its connection.
            }
        }
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException expected) {
            // The socket is unusable either way.
        }
    }

    /** An empty packet is the end of the stream. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Packet(byte[] bytes, long dueNanos) {}

    private interface Transfer {
        void run() throws IOException, InterruptedException;
    }

    /** One client's connection, with a reading and a writing thread in each direction. */
    private final class Link {
        private final Socket client;
        private final Socket database = new Socket();
        private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

        Link(Socket client) {
            this.client = client;
        }

        synchronized void open() throws IOException {
            links.add(this);
            try {
                database.connect(new InetSocketAddress(server.getHost(), server.getPort()));
                forward(client, database, bytesToDatabase);
                forward(database, client, bytesFromDatabase);
            } catch (IOException e) {
                cut();
                throw e;
            }
        }

        synchronized void cut() {
            closeQuietly(client);
            closeQuietly(database);
            threads.forEach(Thread::interrupt);
            links.remove(this);
        }

        private void forward(Socket from, Socket to, AtomicLong counter) throws IOException {
            to.setTcpNoDelay(true);
            BlockingQueue<Packet> wire = new LinkedBlockingQueue<>();
            Semaphore window = new Semaphore(WINDOW_BYTES);
            spawn(() -> {
                byte[] buffer = new byte[PACKET_BYTES];
                int length;
                do {
                    length = read(from, buffer);
                    counter.addAndGet(length);
                    window.acquire(length);
                    wire.put(new Packet(Arrays.copyOf(buffer, length), System.nanoTime() + oneWay.toNanos()));
                } while (length > 0);
            });
            spawn(() -> {
                Packet packet;
                do {
                    packet = wire.take();
                    Thread.sleep(Duration.ofNanos(packet.dueNanos() - System.nanoTime()));
                    to.getOutputStream().write(packet.bytes());
                    window.release(packet.bytes().length);
                } while (packet.bytes().length > 0);
                cut();
            });
        }

        /** A reset counts as the end, so that a server's last words before it hangs up still arrive. */
        private static int read(Socket socket, byte[] buffer) {
            try {
                return Math.max(0, socket.getInputStream().read(buffer));
            } catch (IOException e) {
                return 0;
            }
        }

        private void spawn(Transfer transfer) {
            threads.add(Thread.ofPlatform().daemon().name("delay-proxy-link").start(() -> {
                try {
                    transfer.run();
                } catch (IOException | InterruptedException e) {
                    cut();
                }
            }));
        }
    }
}
