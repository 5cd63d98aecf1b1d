package io.ladle.internal.hive;

import io.ladle.api.option.Options;
import io.ladle.api.option.Surroundings;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Finds the metastore's address and its client's settings, which then travel as a job's keys. */
final class HiveSite {
  private static final String FILE = "hive-site.xml";

  private static final Pattern CLIENTS =
      Pattern.compile(
          "(hive\\.)?metastore\\.(client\\..*|sasl\\.enabled|kerberos\\.principal|use\\.SSL|truststore\\..*"
              + "|thrift\\.(framed\\.transport|compact\\.protocol)\\.enabled|execute\\.setugi"
              + "|(thrift\\.)?uri\\.selection|connect\\.retries|token\\.signature)");

  private HiveSite() {}

  static boolean isSecret(String property) {
    return property.toLowerCase(Locale.ROOT).contains("password");
  }

  /**
   * The keys with {@code metastore} and {@code properties} filled in, or nothing after a report.
   */
  static Optional<Options> complete(Options options, Surroundings client, Configuration hadoop) {
    Configuration site = new Configuration(false);
    try {
      Optional<URL> file = find(options, client.environment(), hadoop);
      if (file.isPresent()) {
        site.addResource(file.get());
        site.size();
      }
    } catch (IOException | RuntimeException unreadable) {
      client.add(HiveKeys.SITE.name(), "cannot read " + FILE + ": " + unreadable.getMessage());
      return Optional.empty();
    }
    Optional<String> address =
        options.find(HiveKeys.METASTORE).or(() -> address(hadoop)).or(() -> address(site));
    if (address.isEmpty()) {
      client.add(
          HiveKeys.METASTORE.name(),
          "no metastore is known; set HIVE_CONF_DIR to the folder of a hive-site.xml that has"
              + " hive.metastore.uris, or give that property or this key, as in thrift://host:9083");
      return Optional.empty();
    }
    Map<String, String> properties = new TreeMap<>(site.getValByRegex("^" + CLIENTS + "$"));
    properties.keySet().removeIf(name -> isSecret(name) || hadoop.get(name) != null);
    properties.putAll(options.get(HiveKeys.PROPERTIES));
    try {
      HiveKeys.METASTORE.read(address.get());
    } catch (IllegalArgumentException e) {
      client.add(HiveKeys.METASTORE.name(), "hive.metastore.uris: " + e.getMessage());
      return Optional.empty();
    }
    return Optional.of(
        options
            .with(HiveKeys.METASTORE.name(), address.get())
            .with(HiveKeys.PROPERTIES.name(), properties));
  }

  private static Optional<String> address(Configuration settings) {
    return Stream.of("metastore.thrift.uris", "hive.metastore.uris")
        .map(name -> settings.getTrimmed(name, ""))
        .filter(text -> !text.isEmpty())
        .findFirst();
  }

  private static Optional<URL> find(
      Options options, Map<String, String> environment, Configuration hadoop) throws IOException {
    if (options.has(HiveKeys.SITE)) {
      Path named = Path.of(options.get(HiveKeys.SITE));
      if (!Files.isRegularFile(named)) {
        throw new FileNotFoundException("there is no file " + named);
      }
      return Optional.of(named.toUri().toURL());
    }
    List<Path> files = new ArrayList<>();
    Optional.ofNullable(environment.get("HIVE_CONF_DIR"))
        .ifPresent(folder -> files.add(Path.of(folder, FILE)));
    Optional.ofNullable(environment.get("HIVE_HOME"))
        .ifPresent(home -> files.add(Path.of(home, "conf", FILE)));
    Optional<URL> besideHadoop = Optional.ofNullable(hadoop.getResource(FILE));
    if (besideHadoop.isEmpty()) {
      files.add(Path.of("/etc/hive/conf", FILE));
    }
    Optional<Path> found = files.stream().filter(Files::isRegularFile).findFirst();
    return found.isPresent() ? Optional.of(found.get().toUri().toURL()) : besideHadoop;
  }
}
