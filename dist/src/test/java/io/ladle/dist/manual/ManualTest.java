package io.ladle.dist.manual;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.ladle.api.job.JobSpec;
import io.ladle.dist.harness.InProcess;
import io.ladle.dist.manual.ManualPage.CodeBlock;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.Variables;
import io.ladle.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's examples work, and what it points to exists. */
@Tag("slow")
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Path SCHEMA = ROOT.resolve("docs/job.schema.json");
  private static final ObjectMapper JSON = new ObjectMapper();

  /** What a part of a job is set into. */
  private static final String JOB =
"""
{"source": {"type": "jdbc", "url": "jdbc:", "table": "orders"}, "sink": {"type": "file", "path": "out"}}""";

  private static final String ROW =
"""
SELECT 1 AS id, current_date AS day, current_date AS placed, current_date AS ordered,
  current_date + 1 AS shipped, localtimestamp(3) AS changed_at, 'a@example.org' AS email,
  '4111111111111111' AS card, 'NZ' AS country, NULL::date AS closed, 1 AS active, 9.99 AS price,
  9.99 AS amount, 9.99 AS total, 6011 AS zip, 'urgent' AS note, '04 123' AS phone,
  '01/02/1990' AS born, 'Ada' AS name, 'hush' AS password, 7 AS cust_no""";

  private final InProcess ladle = new InProcess();

  @TempDir Path folder;

  /** The samples on the pages that {@code ManualIT} does not follow. */
  private static List<CodeBlock> samples(String language) throws IOException {
    List<CodeBlock> blocks = new ArrayList<>();
    for (ManualPage page : ManualPage.all(ROOT)) {
      if (!page.isLesson()) {
        blocks.addAll(page.blocks());
      }
    }
    return blocks.stream().filter(block -> block.language().equals(language)).toList();
  }

  static List<CodeBlock> jobs() throws IOException {
    return samples("json");
  }

  /** Every URL is turned to a PostgreSQL, and every path into a temporary folder. */
  @ParameterizedTest(name = "{0} {index}")
  @MethodSource("jobs")
  void everyJobFitsTheSchemaAndRuns(CodeBlock sample) throws Exception {
    String block = sample.text();
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
            .getSchema(Files.readString(SCHEMA));
    Files.writeString(
        Files.createDirectory(folder.resolve("incoming")).resolve("orders.csv"),
        "id,day\n1,2024-01-31\n");
    Files.writeString(folder.resolve("prices.csv"), "id,price\n1,9.99\n2,n/a\n");
    Files.writeString(folder.resolve("orders.tsv"), "1\t\\N\n");
    Files.writeString(folder.resolve("events.jsonl"), "{\"id\": 1, \"tags\": [\"new\"]}\n");
    try (TestDatabase shop = TestDatabase.postgres()) {
      shop.execute(
          "CREATE TABLE orders AS " + ROW,
          "ALTER TABLE orders ADD PRIMARY KEY (id)",
          "CREATE TABLE customers AS TABLE orders",
          "CREATE SCHEMA sales",
          "CREATE TABLE sales.orders AS TABLE orders");
      for (JsonNode part :
          JSON.readerFor(JsonNode.class)
              .<JsonNode>readValues(block.startsWith("{") ? block : "{" + block + "}")
              .readAll()) {
        ObjectNode job = complete((ObjectNode) part);
        assertThat(schema.validate(job)).isEmpty();
        job.findParents("url")
            .forEach(
                keys ->
                    ((ObjectNode) keys)
                        .put("url", shop.url())
                        .put("user", shop.user())
                        .put("password", shop.password()));
        job.findParents("path")
            .forEach(
                keys ->
                    ((ObjectNode) keys)
                        .put("path", folder.resolve(keys.get("path").asText()).toString()));
        job.findParents("warehouse")
            .forEach(
                keys -> ((ObjectNode) keys).put("warehouse", folder.resolve("lake").toString()));
        JobSpec spec =
            ladle
                .engine()
                .parser(
                    new Variables(
                        Map.of("DAY", "2024-01-31"), Map.of("SALT", "a salt of some length")))
                .parse(JobJson.read(JSON.writeValueAsBytes(job)), "job");
        assertThat(ladle.engine().run(spec).rowsWritten())
            .as("rows of the job in %s", sample.page())
            .isPositive();
      }
    }
  }

  private static ObjectNode complete(ObjectNode part) throws IOException {
    ObjectNode job = (ObjectNode) JSON.readTree(JOB.replace("out", "out" + part.hashCode()));
    if (part.path("type").asText().equals("jdbc")
        || ((part.has("types") || part.has("retype")) && !part.has("type"))) {
      job.withObject("source").setAll(part);
    } else if (part.path("type").asText().equals("file")) {
      // The samples read files, whose names have an extension, and write folders.
      job.set(part.path("path").asText().contains(".") ? "source" : "sink", part);
    } else if (part.has("type")) {
      job.withArray("transforms").add(part);
    } else {
      job.setAll(part);
    }
    return job;
  }

  @Test
  void theShippedSchemaRefusesAMisspeltKey() throws Exception {
    JsonSchema schema =
        JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
            .getSchema(Files.readString(SCHEMA));
    assertThat(schema.validate(JSON.readTree(JOB.replace("table", "tabel")))).isNotEmpty();
  }

  @Test
  void everyJavaSampleIsAnExcerptOfCodeThatTestsRunAndShowsItsImports() throws Exception {
    Map<String, String> bareBySource = new HashMap<>();
    try (Stream<Path> files = Files.walk(ROOT)) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*/(src|examples)/.*\\.java")).toList()) {
        bareBySource.computeIfAbsent(Files.readString(file), JavaSample::bare);
      }
    }
    List<String> faults = new ArrayList<>();
    for (CodeBlock block : samples("java")) {
      String excerpt = JavaSample.bare(block.text());
      bareBySource.entrySet().stream()
          .filter(source -> source.getValue().contains(excerpt))
          .map(source -> new JavaSample(block.text()).faultsAgainst(source.getKey()))
          .min(Comparator.comparingInt(List::size))
          .orElse(List.of("is in no source file"))
          .forEach(fault -> faults.add(block + " " + fault));
    }
    assertThat(samples("java")).isNotEmpty();
    assertThat(faults).isEmpty();
  }

  @Test
  void theIndexLinksEveryPage() throws Exception {
    String index = Files.readString(ROOT.resolve("docs/README.md"));
    assertThat(ManualPage.all(ROOT))
        .map(ManualPage::name)
        .filteredOn(name -> name.startsWith("docs/") && !name.equals("docs/README.md"))
        .filteredOn(name -> !index.contains("](" + name.substring("docs/".length()) + ")"))
        .isEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws Exception {
    List<String> broken = new ArrayList<>();
    for (ManualPage page : ManualPage.all(ROOT)) {
      broken.addAll(page.brokenLinks());
    }
    assertThat(broken).isEmpty();
  }
}
