import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.hex;
import static org.apache.spark.sql.functions.to_json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Runs on a Spark's class path, for the harness's class {@code Spark}. It answers each line of JSON
 * on standard input with one on standard output, and ends with its input.
 */
public final class SparkServer {
  private static final ObjectMapper JSON = new ObjectMapper();

  private SparkServer() {}

  public static void main(String[] arguments) throws IOException {
    PrintStream answers = System.out;
    System.setOut(System.err);
    SparkSession first = SparkSession.builder().getOrCreate();
    first.sparkContext().setLogLevel("WARN");
    Map<Integer, SparkSession> sessions = new HashMap<>();
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      JsonNode request = JSON.readTree(line);
      SparkSession session =
          sessions.computeIfAbsent(request.get("session").asInt(), number -> first.newSession());
      ObjectNode answer = JSON.createObjectNode();
      try {
        SparkSession.setActiveSession(session);
        answer.set("rows", rows(session.sql(request.get("sql").asText())));
      } catch (Exception | LinkageError e) {
        e.printStackTrace();
        StringBuilder causes = new StringBuilder();
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
          causes.append(cause).append('\n');
        }
        answer.put("error", causes.toString());
      }
      answers.write(JSON.writeValueAsBytes(answer));
      answers.println();
      answers.flush();
    }
    System.exit(0);
  }

  private static ArrayNode rows(Dataset<Row> result) {
    ArrayNode rows = JSON.createArrayNode();
    int width = result.columns().length;
    if (width == 0) {
      return rows;
    }
    Dataset<Row> numbered =
        result.toDF(IntStream.range(0, width).mapToObj(i -> "c" + i).toArray(String[]::new));
    Column[] texts =
        Arrays.stream(numbered.schema().fields()).map(SparkServer::text).toArray(Column[]::new);
    for (Row row : numbered.select(texts).collectAsList()) {
      ArrayNode values = rows.addArray();
      IntStream.range(0, width).forEach(i -> values.add(row.getString(i)));
    }
    return rows;
  }

  private static Column text(StructField field) {
    Column column = col(field.name());
    DataType type = field.dataType();
    if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
      return to_json(column, Map.of("ignoreNullFields", "false"));
    }
    return type instanceof BinaryType ? hex(column) : column.cast("string");
  }
}
