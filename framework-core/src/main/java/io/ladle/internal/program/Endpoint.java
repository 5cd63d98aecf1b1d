package io.ladle.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.ladle.api.InvalidJobException;
import io.ladle.api.data.Column;
import io.ladle.api.data.Schema;
import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Configurable;
import io.ladle.api.option.Option;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.spec.JobJson;
import io.ladle.internal.spec.Literals;
import io.ladle.internal.spec.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.db.DBConfiguration;
import org.apache.hadoop.mapreduce.lib.db.DBInputFormat;
import org.apache.hadoop.mapreduce.lib.db.DBOutputFormat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The source or the sink of a program's job, and where its keys are kept. */
public abstract sealed class Endpoint permits ProgramInput, ProgramOutput {

  private static final Logger LOG = LoggerFactory.getLogger(Endpoint.class);

  /** Its key in a job file. */
  final String key;

  private final String setter;
  private final Class<? extends Configurable> kind;

  Endpoint(String key, String setter, Class<? extends Configurable> kind) {
    this.kind = kind;
    this.key = key;
    this.setter = setter;
  }

  private String property() {
    return "ladle." + key;
  }

  /** Keeps a part that a program has built in the job's credentials, since it may hold secrets. */
  public final void store(JobContext job, JobSpec.Part part) {
    try {
      new JobProperties(job.getConfiguration(), List.of(job.getCredentials()))
          .putSecret(property(), new PlainJson().write(Literals.plain(part)));
    } catch (IOException unwritable) {
      throw new UncheckedIOException(unwritable);
    }
  }

  /** Its keys as the program gave them. */
  Map<String, Object> keys(JobProperties properties) {
    return JobJson.read(properties.get(property()).orElseThrow(this::unset).getBytes(UTF_8));
  }

  /** The columns that the program writes, given those of a target that exists. */
  Schema columns(Configuration hadoop, List<Column> expected) {
    return Schema.of();
  }

  final InvalidJobException unset() {
    return new InvalidJobException(property(), "is not set; call the format's " + setter);
  }

  /** Its keys, with those laid over them that properties such as {@code ladle.sink.KEY} set. */
  final Map<String, Object> overlaid(JobProperties properties, Setting setting) {
    Map<String, Object> keys = keys(properties);
    List<Option<?>> declared = declared(keys, setting);
    for (Map.Entry<String, String> set : properties.under(property() + ".").entrySet()) {
      String[] path = set.getKey().split("\\.", 2);
      Optional<Option<?>> option = find(declared, path[0]);
      if (path.length == 1) {
        keys.put(path[0], typed(option, set.getValue()));
      } else {
        Map<Object, Object> group = new LinkedHashMap<>();
        if (keys.get(path[0]) instanceof Map<?, ?> earlier) {
          group.putAll(earlier);
        }
        group.put(
            path[1], typed(option.flatMap(own -> find(own.members(), path[1])), set.getValue()));
        keys.put(path[0], group);
      }
    }
    return keys;
  }

  private List<Option<?>> declared(Map<String, Object> keys, Setting setting) {
    return setting
        .extensions()
        .named(kind, String.valueOf(keys.get("type")))
        .map(Configurable::options)
        .orElse(List.of());
  }

  private static Optional<Option<?>> find(List<Option<?>> options, String name) {
    return options.stream().filter(option -> option.name().equalsIgnoreCase(name)).findFirst();
  }

  private static Object typed(Optional<Option<?>> option, String value) {
    return option.filter(own -> own.shape() == Option.Shape.TEXT_LIST).isPresent()
        ? list(value)
        : value;
  }

  /** The items of a list with commas. */
  static List<String> list(String items) {
    return Stream.of(items.split(",", -1)).map(String::strip).toList();
  }

  /** Moves the secrets among a job's properties to its credentials. */
  final void hideSecrets(JobProperties properties, Setting setting) {
    Configuration hadoop = properties.hadoop();
    List<Option<?>> declared = declared(keys(properties), setting);
    for (String name : hadoop.getPropsWithPrefix(property() + ".").keySet()) {
      if (find(declared, name.split("\\.", 2)[0]).filter(Option::isSecret).isPresent()) {
        properties.hide(property() + "." + name);
      }
    }
    // What looks like a password goes too, even if no connector of this job takes it.
    hadoop
        .getValByRegex("^ladle\\.(source|sink)\\.")
        .forEach(
            (name, value) -> {
              if (Secrets.isSecretProperty(name) || holdsPassword(value)) {
                properties.hide(name);
              }
            });
    Optional<String> needy = hadoopsOwnFormat(hadoop);
    if (needy.isPresent()) {
      LOG.warn("The password stays in the job's configuration, where {} reads it", needy.get());
      return;
    }
    properties.hide(DBConfiguration.PASSWORD_PROPERTY);
    if (holdsPassword(hadoop.get(DBConfiguration.URL_PROPERTY, ""))) {
      properties.hide(DBConfiguration.URL_PROPERTY);
    }
  }

  private static boolean holdsPassword(String url) {
    return !Secrets.NONE.redact(url).equals(url);
  }

  private static Optional<String> hadoopsOwnFormat(Configuration hadoop) {
    return Stream.of(
            MRJobConfig.INPUT_FORMAT_CLASS_ATTR,
            MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR,
            "mapred.input.format.class",
            "mapred.output.format.class")
        .<Class<?>>map(key -> hadoop.getClass(key, Object.class))
        .filter(
            type ->
                DBInputFormat.class.isAssignableFrom(type)
                    || DBOutputFormat.class.isAssignableFrom(type))
        .map(Class::getName)
        .filter(name -> !name.startsWith("io.ladle."))
        .findFirst();
  }
}
