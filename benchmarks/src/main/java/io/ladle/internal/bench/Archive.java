package io.ladle.internal.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.ladle.internal.bench.result.Result;
import io.ladle.internal.bench.result.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The latest result of each case, so that a page can be built from several invocations. */
final class Archive {

  private static final String BEGIN = "<!-- Written by scripts/bench from here -->\n";
  private static final String END = "<!-- to here -->\n";

  private final Path folder;
  private final ObjectMapper json = new ObjectMapper();

  Archive(Path cache, long rows) {
    folder = cache.resolve("results-" + Result.VERSION).resolve(Long.toString(rows));
  }

  void save(Case benchCase, Result result) throws IOException {
    Files.createDirectories(folder);
    json.writerWithDefaultPrettyPrinter().writeValue(file(benchCase).toFile(), result);
  }

  void saveLag(String figures) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(lag(), figures);
  }

  /** Writes the marked part of the page. */
  void publish(List<Case> cases, Path page) throws IOException {
    Summary summary = new Summary();
    for (Case benchCase : cases) {
      if (!Files.exists(file(benchCase))) {
        throw new IOException("There is no result of " + benchCase.id() + ". Run that case.");
      }
      summary.add(json.readValue(file(benchCase).toFile(), Result.class), benchCase.targets());
    }
    if (!Files.exists(lag())) {
      throw new IOException("There is no result of --lag. Run it.");
    }
    String text = "\n" + summary + "\n" + Files.readString(lag()) + "\n";
    String old = Files.readString(page);
    int begin = old.indexOf(BEGIN);
    int end = old.indexOf(END, begin);
    if (begin < 0 || end < 0) {
      throw new IOException(
          page + " lacks these lines, to put the results between:\n" + BEGIN + END);
    }
    Files.writeString(page, old.substring(0, begin) + BEGIN + text + old.substring(end));
  }

  private Path lag() {
    return folder.resolve("lag.md");
  }

  private Path file(Case benchCase) {
    return folder.resolve(benchCase.id() + ".json");
  }
}
