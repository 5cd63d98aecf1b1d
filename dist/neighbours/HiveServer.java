import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.Properties;
import java.util.TimeZone;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.client.builder.TableBuilder;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat;
import org.apache.hadoop.hive.ql.io.orc.OrcSerde;
import org.apache.hive.jdbc.HiveDriver;
import org.apache.hive.service.server.HiveServer2;

/**
 * Runs on Hive's class path, for the harness's class {@code Hive}. It starts a metastore, prints an
 * empty line, and then answers each line of JSON on standard input with one on standard output. The
 * first of them starts a HiveServer2. It ends with its input.
 */
public final class HiveServer {
  private static final ObjectMapper JSON = new ObjectMapper();

  private HiveServer() {}

  /** Takes the metastore's port and HiveServer2's. The settings are in HIVE_CONF_DIR. */
  public static void main(String[] arguments) throws Exception {
    PrintStream answers = System.out;
    System.setOut(System.err);
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, fault) -> {
          fault.printStackTrace();
          if (thread.getName().matches("main|metastore")) {
            Runtime.getRuntime().halt(1);
          }
        });
    int metastore = Integer.parseInt(arguments[0]);
    int server = Integer.parseInt(arguments[1]);
    new Thread(() -> runMetastore(metastore), "metastore").start();
    await(metastore);
    answers.println();
    answers.flush();
    TimeZone usual = TimeZone.getDefault();
    Connection session = null;
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      if (session == null) {
        HiveConf conf = new HiveConf();
        conf.set("hive.metastore.uris", "thrift://127.0.0.1:" + metastore);
        HiveServer2 started = new HiveServer2();
        started.init(conf);
        started.start();
        await(server);
        session = new HiveDriver().connect("jdbc:hive2://127.0.0.1:" + server, new Properties());
      }
      ObjectNode answer = JSON.createObjectNode();
      try (Statement statement = session.createStatement()) {
        JsonNode request = JSON.readTree(line);
        TimeZone.setDefault(
            request.has("zone") ? TimeZone.getTimeZone(request.get("zone").asText()) : usual);
        answer.set(
            "rows",
            request.has("sql")
                ? rows(statement, request.get("sql").asText())
                : createTransactional(request, metastore));
      } catch (SQLException e) {
        e.printStackTrace();
        answer.put("error", e.toString());
      }
      answers.write(JSON.writeValueAsBytes(answer));
      answers.println();
      answers.flush();
    }
    Runtime.getRuntime().halt(0);
  }

  private static void runMetastore(int port) {
    try {
      var conf = MetastoreConf.newMetastoreConf();
      HiveMetaStore.startMetaStore(port, HadoopThriftAuthBridge.getBridge(), conf, false, null);
    } catch (Throwable fault) {
      throw new IllegalStateException(fault);
    }
  }

  private static void await(int port) throws InterruptedException {
    while (true) {
      try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
        return;
      } catch (IOException notYet) {
        Thread.sleep(100);
      }
    }
  }

  /** HiveServer2 would need the metastore's tables of transactions for this, which Derby lacks. */
  private static ArrayNode createTransactional(JsonNode request, int port) throws Exception {
    HiveConf conf = new HiveConf();
    conf.set("hive.metastore.uris", "thrift://127.0.0.1:" + port);
    try (HiveMetaStoreClient client = new HiveMetaStoreClient(conf)) {
      new TableBuilder()
          .setDbName(request.get("database").asText())
          .setTableName(request.get("table").asText())
          .addCol("a", "string")
          .setSerdeLib(OrcSerde.class.getName())
          .setInputFormat(OrcInputFormat.class.getName())
          .setOutputFormat(OrcOutputFormat.class.getName())
          .addTableParam("transactional", "true")
          .addTableParam("transactional_properties", request.get("kind").asText())
          .create(client, conf);
    }
    return JSON.createArrayNode();
  }

  private static ArrayNode rows(Statement statement, String sql) throws SQLException {
    ArrayNode rows = JSON.createArrayNode();
    if (statement.execute(sql)) {
      ResultSet result = statement.getResultSet();
      while (result.next()) {
        ArrayNode values = rows.addArray();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(
              result.getObject(i) instanceof byte[] bytes
                  ? HexFormat.of().withUpperCase().formatHex(bytes)
                  : result.getString(i));
        }
      }
    }
    return rows;
  }
}
