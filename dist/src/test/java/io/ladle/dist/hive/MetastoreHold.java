package io.ladle.dist.hive;

import io.ladle.dist.harness.Hive;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Passes calls on to a metastore, and leaves the first of one name without an answer. */
final class MetastoreHold implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicBoolean holding = new AtomicBoolean();

  /**
   * Starts to listen.
   *
   * @param call the start of the name of a call, which Thrift repeats in its answer
   * @param made whether that call reaches the metastore
   */
  MetastoreHold(Hive hive, String call, boolean made) throws IOException {
    int port = URI.create(hive.metastore()).getPort();
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
            sockets.addAll(List.of(client, server));
            threads.submit(() -> pass(client, server, text -> !made && text.contains(call)));
            threads.submit(() -> pass(server, client, text -> made && text.contains(call)));
          }
        });
  }

  private boolean pass(Socket from, Socket to, Predicate<String> held) throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int read = 0; read >= 0; read = from.getInputStream().read(buffer)) {
      if (held.test(new String(buffer, 0, read, StandardCharsets.ISO_8859_1))
          && !holding.getAndSet(true)) {
        return true;
      }
      to.getOutputStream().write(buffer, 0, read);
    }
    to.close();
    return false;
  }

  String address() {
    return "thrift://127.0.0.1:" + listener.getLocalPort();
  }

  boolean isHolding() {
    return holding.get();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdown();
  }
}
