package com.example.embedding;

import io.ladle.Database;
import io.ladle.From;
import io.ladle.Ladle;
import io.ladle.RunningJob;
import io.ladle.To;
import io.ladle.api.job.JobReport;
import io.ladle.api.job.JobSpec;
import java.util.List;
import java.util.Map;

/** Runs a job from Java. Arguments: URL USER FOLDER. */
public final class OrdersToParquet {

  private OrdersToParquet() {}

  public static void main(String[] args) {
    Database shop = Database.at(args[0]).user(args[1]).password(System.getenv("DB_PASSWORD"));
    try (Ladle ladle = Ladle.open()) {
      JobSpec job =
          ladle
              .job(
                  From.table(shop, "orders").where("amount > 0"),
                  To.files(args[2]).mode(To.Files.Mode.OVERWRITE))
              .name("orders")
              .transform("drop", Map.of("columns", List.of("email")))
              .tasks(4)
              .build();
      RunningJob running = ladle.start(job, now -> System.err.println(now.rows() + " rows read"));
      JobReport report = running.await();
      System.out.println(report.rowsWritten() + " rows in " + report.tasks().size() + " tasks");
    }
  }
}
