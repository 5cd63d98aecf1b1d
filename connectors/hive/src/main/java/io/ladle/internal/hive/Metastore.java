package io.ladle.internal.hive;

import com.google.common.collect.Lists;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.option.Options;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.DropPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.RequestPartsSpec;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf.ConfVars;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/**
 * A connection to a metastore. Hive's client opens it, with Kerberos or TLS if its settings say so.
 * That client makes calls which only Hive 4 has, so the older ones go to its Thrift stub.
 */
final class Metastore implements Closeable {
  /** How a partition's value spells NULL. */
  static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private static final Pattern ESCAPED = Pattern.compile("[\\p{Cntrl}\"#%'*/:=?\\\\{\\[\\]^]");

  private static final int PARTITIONS_PER_CALL = 300;

  private final String address;
  private final HiveMetaStoreClient connection;
  private final ThriftHiveMetastore.Client calls;

  @FunctionalInterface
  private interface Call<T> {
    T make() throws TException;
  }

  @FunctionalInterface
  private interface Change {
    void make() throws TException;
  }

  /** Connects with the {@linkplain HiveSite#complete completed} keys. */
  Metastore(Options options, Configuration hadoop) throws IOException {
    Configuration settings = settings(options, hadoop);
    address = MetastoreConf.getVar(settings, ConfVars.THRIFT_URIS);
    try {
      connection = new HiveMetaStoreClient(settings, null, false);
    } catch (MetaException e) {
      // Its message ends with the stack of the cause.
      String reason =
          String.valueOf(e.getMessage())
              .lines()
              .findFirst()
              .orElse("")
              .replaceFirst(".*Exception: ", "");
      throw new TransientException(
          "cannot connect to the metastore at " + address + ": " + reason, null);
    }
    TTransport transport = connection.getTTransport();
    calls =
        new ThriftHiveMetastore.Client(
            MetastoreConf.getBoolVar(settings, ConfVars.USE_THRIFT_COMPACT_PROTOCOL)
                ? new TCompactProtocol(transport)
                : new TBinaryProtocol(transport));
  }

  private static Configuration settings(Options options, Configuration hadoop) {
    String address = options.get(HiveKeys.METASTORE).replaceAll("\\s", "");
    Configuration settings = new Configuration(hadoop);
    settings.setClassLoader(Metastore.class.getClassLoader());
    options.get(HiveKeys.PROPERTIES).forEach(settings::set);
    MetastoreConf.setVar(settings, ConfVars.THRIFT_URIS, address);
    // Hive's client shows the token of this name, if it has one. A scheduler may have chosen it.
    if (MetastoreConf.getVar(settings, ConfVars.TOKEN_SIGNATURE).isEmpty()) {
      MetastoreConf.setVar(settings, ConfVars.TOKEN_SIGNATURE, address);
    }
    return settings;
  }

  /** The name of the metastore's token, if it wants Kerberos. */
  static Optional<String> tokenService(Options options, Configuration hadoop) {
    Configuration settings = settings(options, hadoop);
    boolean kerberos =
        MetastoreConf.getBoolVar(settings, ConfVars.USE_THRIFT_SASL)
            && !MetastoreConf.getVar(settings, ConfVars.METASTORE_CLIENT_AUTH_MODE)
                .matches("(?i)PLAIN|JWT");
    return kerberos
        ? Optional.of(MetastoreConf.getVar(settings, ConfVars.TOKEN_SIGNATURE))
        : Optional.empty();
  }

  /** A delegation token for the current user, encoded. */
  static String issueToken(Options options, Configuration hadoop) throws IOException {
    String user = UserGroupInformation.getCurrentUser().getUserName();
    try (Metastore metastore = new Metastore(options, hadoop)) {
      return metastore.ask("issue a token", () -> metastore.calls.get_delegation_token(user, user));
    }
  }

  /** The table, if it exists. */
  Optional<Table> table(HiveName name) throws IOException {
    GetTableRequest request = new GetTableRequest(name.database(), name.table());
    // Without this the metastore hides some transactional tables behind an error.
    request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
    return ifExists("read " + name, () -> calls.get_table_req(request).getTable());
  }

  /** The folder for a database's external tables, if there is such a database. */
  Optional<String> folderOf(String database) throws IOException {
    return ifExists(
        "read the database " + database, () -> calls.get_database(database).getLocationUri());
  }

  /** Makes a table, unless one of its name exists. */
  void create(Table table) throws IOException {
    change(
        "create " + name(table),
        () -> {
          try {
            calls.create_table_with_environment_context(table, withoutStatistics());
          } catch (AlreadyExistsException e) {
            // The caller looks at what is there.
          }
        });
  }

  /**
   * Changes a table.
   *
   * @param cascade whether its partitions get its columns too
   */
  void alter(Table table, boolean cascade) throws IOException {
    EnvironmentContext context = withoutStatistics();
    context.putToProperties("CASCADE", String.valueOf(cascade));
    change(
        "alter " + name(table),
        () ->
            calls.alter_table_with_environment_context(
                table.getDbName(), table.getTableName(), table, context));
  }

  /** Drops a table, and leaves its files. */
  void drop(Table table) throws IOException {
    ifExists(
        "drop " + name(table),
        () -> {
          calls.drop_table(table.getDbName(), table.getTableName(), false);
          return true;
        });
  }

  /** The names of the partitions whose first keys have some values. */
  List<String> partitionNames(Table table, List<String> fixed) throws IOException {
    String prefix = fixed.isEmpty() ? "" : partitionName(table, fixed) + "/";
    return ask(
            "list the partitions of " + name(table),
            () -> calls.get_partition_names(table.getDbName(), table.getTableName(), (short) -1))
        .stream()
        .filter(name -> (name + "/").startsWith(prefix))
        .toList();
  }

  /** Those of the named partitions that exist. */
  List<Partition> partitions(Table table, Collection<String> names) throws IOException {
    List<Partition> found = new ArrayList<>();
    for (List<String> some : Lists.partition(List.copyOf(names), PARTITIONS_PER_CALL)) {
      found.addAll(
          ask(
              "read the partitions of " + name(table),
              () -> calls.get_partitions_by_names(table.getDbName(), table.getTableName(), some)));
    }
    return found;
  }

  /** Adds those that do not exist. */
  void addPartitions(Table table, List<Partition> partitions) throws IOException {
    for (List<Partition> some : Lists.partition(partitions, PARTITIONS_PER_CALL)) {
      AddPartitionsRequest request =
          new AddPartitionsRequest(table.getDbName(), table.getTableName(), some, true);
      request.setNeedResult(false);
      change("add partitions to " + name(table), () -> calls.add_partitions_req(request));
    }
  }

  void alterPartitions(Table table, List<Partition> partitions) throws IOException {
    for (List<Partition> some : Lists.partition(partitions, PARTITIONS_PER_CALL)) {
      change(
          "alter partitions of " + name(table),
          () ->
              calls.alter_partitions_with_environment_context(
                  table.getDbName(), table.getTableName(), some, withoutStatistics()));
    }
  }

  /** Drops partitions, and leaves their files. */
  void dropPartitions(Table table, List<Partition> partitions) throws IOException {
    for (List<Partition> some : Lists.partition(partitions, PARTITIONS_PER_CALL)) {
      List<String> names =
          some.stream().map(partition -> partitionName(table, partition.getValues())).toList();
      DropPartitionsRequest request =
          new DropPartitionsRequest(
              table.getDbName(), table.getTableName(), RequestPartsSpec.names(names));
      request.setDeleteData(false);
      request.setIfExists(true);
      request.setNeedResult(false);
      change("drop partitions of " + name(table), () -> calls.drop_partitions_req(request));
    }
  }

  static String partitionName(Table table, List<String> values) {
    return partitionName(
        table.getPartitionKeys().stream().map(FieldSchema::getName).toList(), values);
  }

  /** A partition's name, which is also the path that Hive gives its folder. */
  static String partitionName(List<String> keys, List<String> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> escape(keys.get(i)) + "=" + escape(values.get(i)))
        .collect(Collectors.joining("/"));
  }

  /** Hive's own method for this needs the classes of an HDFS server. */
  private static String escape(String text) {
    return ESCAPED
        .matcher(text)
        .replaceAll(mark -> "%%%02X".formatted((int) mark.group().charAt(0)));
  }

  static HiveName name(Table table) {
    return new HiveName(table.getDbName(), table.getTableName());
  }

  /** The metastore would count files that are about to change. */
  private static EnvironmentContext withoutStatistics() {
    return new EnvironmentContext(new HashMap<>(Map.of("DO_NOT_UPDATE_STATS", "true")));
  }

  private <T> Optional<T> ifExists(String work, Call<T> call) throws IOException {
    return ask(
        work,
        () -> {
          try {
            return Optional.of(call.make());
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  private void change(String work, Change change) throws IOException {
    ask(
        work,
        () -> {
          change.make();
          return true;
        });
  }

  private <T> T ask(String work, Call<T> call) throws IOException {
    try {
      return call.make();
    } catch (TTransportException e) {
      throw new TransientException(
          "lost the metastore at %s while trying to %s (%s); if it wants Kerberos or TLS, give the job its hive-site.xml"
              .formatted(address, work, e.getMessage()),
          null);
    } catch (TException e) {
      throw new LadleException(
          "the metastore at %s would not %s: %s".formatted(address, work, e.getMessage()));
    }
  }

  @Override
  public void close() {
    connection.close();
  }
}
