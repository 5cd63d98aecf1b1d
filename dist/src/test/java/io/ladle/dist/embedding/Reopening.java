package io.ladle.dist.embedding;

import io.ladle.Database;
import io.ladle.From;
import io.ladle.Ladle;
import io.ladle.To;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * A program that opens Ladle on a folder of plugins for each of some URLs, copies the table "t"
 * there and closes it. It prints how many plugins' class loaders are alive before and after.
 */
public final class Reopening {

  private Reopening() {}

  public static void main(String[] arguments) throws Exception {
    for (int i = 1; i < arguments.length; i++) {
      try (Ladle ladle = Ladle.open(Path.of(arguments[0]))) {
        Database database = Database.at(arguments[i]);
        ladle.run(ladle.job(From.table(database, "t"), To.table(database, "u").create()).build());
        if (i == 1) {
          System.out.println("open: " + loaders());
        }
      }
    }
    // A driver's idle threads end in their own time.
    Instant limit = Instant.now().plus(Duration.ofMinutes(1));
    while (loaders() > 0 && Instant.now().isBefore(limit)) {
      Thread.sleep(500);
    }
    System.out.println("closed: " + loaders());
  }

  private static int loaders() throws JMException {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {null},
                new String[] {String[].class.getName()});
    return histogram
        .toString()
        .lines()
        .filter(line -> line.endsWith(".IsolatedLoader"))
        .mapToInt(line -> Integer.parseInt(line.strip().split("\\s+", -1)[1]))
        .sum();
  }
}
