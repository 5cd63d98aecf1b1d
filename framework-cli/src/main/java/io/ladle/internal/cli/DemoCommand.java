package io.ladle.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.ladle.api.LadleException;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.job.JobSpec;
import io.ladle.api.plugin.Installed;
import io.ladle.internal.cli.view.PreviewView;
import io.ladle.internal.cli.view.ReportView;
import io.ladle.internal.cli.view.TextTable;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import picocli.CommandLine.Command;

@Command(description = "Run the main job on an embedded database, and leave its job files to edit.")
final class DemoCommand extends Subcommand {

  private static final Path FOLDER = Path.of("ladle-demo");
  private static final String MAIN_JOB = "orders-to-parquet.json";
  private static final List<String> JOBS =
      List.of(MAIN_JOB, "orders-to-csv.json", "parquet-to-table.json");
  private static final int SHOWN_ROWS = 5;

  @Override
  void run(Workbench bench) throws IOException {
    Files.createDirectories(FOLDER);
    Files.writeString(FOLDER.resolve(".gitignore"), "*\n");
    for (String job : JOBS) {
      // The user may have edited it since the last demo.
      if (!Files.exists(FOLDER.resolve(job))) {
        Files.writeString(FOLDER.resolve(job), resource(job));
      }
    }
    fillDatabase(bench.ladle().installation().extensions());
    Path main = FOLDER.resolve(MAIN_JOB);
    PrintWriter out = bench.terminal().out();
    if (!bench.json()) {
      out.println("An embedded H2 database in " + FOLDER + "/ holds a table of orders.\n");
      out.println("$ cat " + main + "\n" + Files.readString(main) + "\n$ ladle run " + main);
    }
    JobSpec spec = new JobFile(main).parse(bench);
    bench.show(bench.run(spec), ReportView::json, ReportView::print);
    if (!bench.json()) {
      out.println("\nThe first rows, read back from the files:");
      JobSpec back = bench.ladle().parse(resource("parquet-to-table.json"), Map.of());
      PreviewView.print(bench.ladle().preview(back, SHOWN_ROWS), bench.terminal(), Tty.columns());
      out.println("\nTry next:");
      new TextTable()
          .add("ladle plan " + main, "columns, splits and their SQL")
          .add("ladle run " + FOLDER.resolve(JOBS.get(1)), "a filtered copy as CSV")
          .add("ladle run " + FOLDER.resolve(JOBS.get(2)), "load the files into a new table")
          .add("ladle tables " + main, "what the database holds")
          .add("ladle plugins jdbc", "the keys, for a job on your own database")
          .print(out, "  ");
    }
  }

  private static void fillDatabase(Installed extensions) throws IOException {
    String url = "jdbc:h2:./" + FOLDER + "/shop";
    Dialect h2 =
        extensions
            .dialectOf(url)
            .orElseThrow(
                () ->
                    new LadleException(
                        "the demo needs the plugin dialect-h2; add it to plugins/ or with --plugins"
                            + extensions.faultNote()));
    try (Connection connection = h2.connector().connect(url, new Properties());
        Statement statement = connection.createStatement()) {
      statement.execute(resource("shop.sql"));
    } catch (SQLException failed) {
      throw new LadleException("cannot fill the demo's database: " + failed.getMessage(), failed);
    }
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(DemoCommand.class, "demo/" + name), UTF_8);
  }
}
