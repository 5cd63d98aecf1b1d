package io.ladle.internal.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import io.ladle.api.InvalidJobException;
import io.ladle.api.Problem;
import io.ladle.api.data.Schema;
import io.ladle.api.format.Format;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Options;
import io.ladle.internal.cli.view.Words;
import io.ladle.internal.codegen.RecordClass;
import io.ladle.internal.codegen.TextRules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Write a Java class for the rows of a table, a query or a job.")
final class CodegenCommand extends Subcommand {
  private static final Set<String> TEXT_FORMATS = Set.of("text", "csv");

  @Parameters(
      arity = "0..1",
      paramLabel = "JOB.json|URL",
      description = "A job, for the rows that its sink gets; or a JDBC URL.")
  private @Nullable String place;

  @Option(
      names = "--class",
      paramLabel = "NAME",
      description = "Such as com.example.Order; by default after the table or the job.")
  private @Nullable String className;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The source folder; by default this one.")
  private Path folder = Path.of("");

  @Mixin private DatabaseFlags flags = new DatabaseFlags();

  private final Map<String, Object> sourceKeys = new LinkedHashMap<>();
  private final Map<String, Object> textKeys = new LinkedHashMap<>();

  @Option(names = "--table", paramLabel = "NAME", description = "The table or view.")
  void table(String table) {
    sourceKeys.put("table", table);
  }

  @Option(names = "--query", paramLabel = "SQL", description = "A SELECT, in place of a table.")
  void query(String query) {
    sourceKeys.put("query", query);
  }

  @Option(
      names = "--format",
      paramLabel = "text|csv",
      description = "The rules of its text; by default the job's, or else text.")
  void format(String format) {
    textKeys.put("format", format);
  }

  @Option(names = "--delimiter", paramLabel = "CHAR", description = "What parts fields.")
  void delimiter(String delimiter) {
    textKeys.put("delimiter", delimiter);
  }

  @Option(names = "--quote", paramLabel = "CHAR", description = "What encloses a field.")
  void quote(String quote) {
    textKeys.put("quote", quote);
  }

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "What makes the next character plain.")
  void escape(String escape) {
    textKeys.put("escape", escape);
  }

  @Option(names = "--null", paramLabel = "TEXT", description = "The text of NULL.")
  void nullText(String text) {
    textKeys.put("null", text);
  }

  @Override
  void run(Workbench bench) throws IOException {
    if (className != null && !RecordClass.isName(className)) {
      throw new InvalidJobException(
          "--class", "is not a Java class's name, such as com.example.Order");
    }
    JobSpec job = job(bench);
    TextRules rules = textRules(bench, job);
    Schema schema = bench.ladle().preview(job, 0).schema();
    String name = className == null ? RecordClass.nameFor(subject(job)) : className;
    Path file = new RecordClass(name, schema, rules).writeTo(folder);
    bench.show(
        file,
        written ->
            ImmutableMap.of(
                "status",
                "succeeded",
                "class",
                name,
                "file",
                written.toString(),
                "columns",
                schema.names()),
        (written, terminal) ->
            terminal
                .out()
                .println(
                    "Wrote " + written + ", with " + Words.count(schema.size(), "field") + "."));
  }

  /** The job, with the options' keys laid over its source. It needs no sink. */
  private JobSpec job(Workbench bench) {
    Map<String, Object> job = new LinkedHashMap<>();
    Map<Object, Object> source = new LinkedHashMap<>(Map.of("type", "jdbc"));
    String name = "QueryResult";
    if (place != null && place.startsWith("@")) {
      source.putAll(new Place(place).keys());
    } else if (place != null && place.matches("(?is)jdbc:.*|\\w+://.*")) {
      source.put("url", place);
    } else if (place != null) {
      job.putAll(JobFile.read(Path.of(place)));
      name = place.equals("-") ? name : MoreFiles.getNameWithoutExtension(Path.of(place));
    } else if (!flags.keys().containsKey("url")) {
      throw new InvalidJobException(
          "JOB.json|URL", "name a job, or a JDBC URL with --table or --query");
    }
    if (job.get("source") instanceof Map<?, ?> given) {
      source.putAll(given);
    }
    if (sourceKeys.containsKey("table") || sourceKeys.containsKey("query")) {
      source.keySet().removeAll(List.of("table", "query", "tables"));
    }
    source.putAll(flags.keys());
    source.putAll(sourceKeys);
    if (source.containsKey("tables")) {
      throw new InvalidJobException(
          "$.source.tables", "a class is for one table; choose it with --table");
    }
    job.put("source", source);
    job.putIfAbsent("sink", Map.of("type", "file", "path", "rows", "format", "text"));
    return bench.read(bench.reader(flags.variables()).withoutSinkCheck(), job, name);
  }

  /** The table that the job reads or writes, without its schema; or else the job. */
  private static String subject(JobSpec job) {
    for (JobSpec.Part part : List.of(job.source(), job.sink())) {
      if (part.options().asMap().get("table") instanceof String table) {
        return table.substring(table.lastIndexOf('.') + 1);
      }
    }
    return job.name();
  }

  /** The keys of the text that the job writes or else reads, with the options laid over them. */
  private TextRules textRules(Workbench bench, JobSpec job) {
    Map<String, Object> given =
        Stream.of(job.sink(), job.source())
            .map(part -> part.options().asMap())
            .filter(keys -> TEXT_FORMATS.contains(formatName(keys)))
            .findFirst()
            .orElse(Map.of("format", "text"));
    String name = formatName(textKeys.containsKey("format") ? textKeys : given);
    if (!TEXT_FORMATS.contains(name)) {
      throw new InvalidJobException("--format", "expected text or csv");
    }
    Format format =
        bench.ladle().installation().extensions().named(Format.class, name).orElseThrow();
    Map<String, Object> keys =
        new LinkedHashMap<>(name.equals(formatName(given)) ? given : Map.of());
    keys.putAll(textKeys);
    List<Problem> problems = new ArrayList<>();
    Set<String> untaken = new HashSet<>(textKeys.keySet());
    untaken.remove("format");
    for (var option : format.writeOptions()) {
      untaken.remove(option.name());
      try {
        Options.of(keys).find(option);
      } catch (IllegalArgumentException wrong) {
        problems.add(new Problem("--" + option.name(), String.valueOf(wrong.getMessage())));
      }
    }
    untaken.forEach(
        key -> problems.add(new Problem("--" + key, name + " has none; leave this out")));
    if (problems.isEmpty()) {
      format.checkWrite(
          Options.of(keys), (key, message) -> problems.add(new Problem("--" + key, message)));
    }
    if (!problems.isEmpty()) {
      throw new InvalidJobException(problems);
    }
    return TextRules.of(format, Options.of(keys));
  }

  private static String formatName(Map<String, Object> keys) {
    boolean csvFile =
        keys.get("path") instanceof String path && Ascii.toLowerCase(path).endsWith(".csv");
    return Ascii.toLowerCase(keys.getOrDefault("format", csvFile ? "csv" : "").toString().strip());
  }
}
