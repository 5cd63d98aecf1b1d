package io.ladle.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;

/** Starts a server from this machine's programs. It stops when this JVM ends, however it ends. */
final class LocalServer {
  private LocalServer() {}

  static Server start(ServerKind kind, boolean logs) {
    try {
      String script =
          Resources.toString(Resources.getResource(LocalServer.class, "test-server.sh"), UTF_8);
      Process process =
          new ProcessBuilder(
                  "bash", "-c", script, "test-server.sh", "run", kind.id(), logs ? "log" : "")
              .start();
      String url = process.inputReader(UTF_8).readLine();
      if (url == null) {
        throw new IllegalStateException(
            "No %s server for the tests: %s is not set, Docker does not run, and: %s"
                .formatted(
                    kind.id(),
                    kind.variable(),
                    new String(process.getErrorStream().readAllBytes(), UTF_8).strip()));
      }
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
      return Server.parse(url);
    } catch (IOException e) {
      throw new UncheckedIOException("Could not start a local " + kind.id() + " server", e);
    }
  }

  private static void stop(Process process) {
    try {
      process.getOutputStream().close();
      process.waitFor(20, TimeUnit.SECONDS);
    } catch (IOException e) {
      process.destroy();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
