package io.ladle.internal.plan;

import io.ladle.api.job.JobSpec;
import io.ladle.api.option.Configurable;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.transform.Transform;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.spec.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.ConfigRedactor;

/**
 * The values of a job's secret keys, which reach tasks in Hadoop's credentials.
 *
 * @param parts the secret keys of each part, by its JSON path
 * @param hadoop the job's Hadoop properties that hold secrets
 */
public record JobSecrets(Map<String, Map<String, Object>> parts, Map<String, String> hadoop) {

  /** Picks out the secrets of a job. */
  public static JobSecrets of(JobSpec spec, Setting setting) {
    Map<String, Map<String, Object>> parts = new LinkedHashMap<>();
    parts.put("$.source", secret(setting.source(spec.source().type()), spec.source().options()));
    parts.put("$.sink", secret(setting.sink(spec.sink().type()), spec.sink().options()));
    Map<String, JobSpec.Parts> owners =
        new LinkedHashMap<>(Map.of(owner(Optional.empty()), spec.parts()));
    spec.each().forEach((entry, own) -> owners.put(owner(Optional.of(entry)), own));
    owners.forEach(
        (owner, own) -> {
          for (int i = 0; i < own.transforms().size(); i++) {
            JobSpec.Part part = own.transforms().get(i);
            parts.put(
                owner + ".transforms[" + i + "]",
                secret(setting.named(Transform.class, part.type()), part.options()));
          }
        });
    Map<String, String> hadoop = new LinkedHashMap<>(spec.hadoop());
    if (!hadoop.isEmpty()) {
      ConfigRedactor redactor = new ConfigRedactor(setting.hadoop());
      hadoop
          .keySet()
          .removeIf(key -> redactor.redact(key, "").isEmpty() && !Secrets.isSecretProperty(key));
    }
    return new JobSecrets(parts, hadoop);
  }

  private static String owner(Optional<String> entry) {
    return entry.map("$.source.tables.each."::concat).orElse("$");
  }

  private static Map<String, Object> secret(Configurable extension, Options options) {
    Map<String, Object> secret = new LinkedHashMap<>(options.asMap());
    secret
        .keySet()
        .retainAll(
            Stream.concat(
                    extension.options().stream(),
                    extension.furtherOptions(options).orElse(List.of()).stream())
                .filter(Option::isSecret)
                .map(Option::name)
                .toList());
    return secret;
  }

  /** A part without its secret keys. */
  PlannedPart freeze(String path, JobSpec.Part part, String plan) {
    Map<String, Object> open = new LinkedHashMap<>(part.options().asMap());
    open.keySet().removeAll(parts.getOrDefault(path, Map.of()).keySet());
    return new PlannedPart(path, part.type(), open, plan);
  }

  /**
   * The transforms of a job, or of an entry of its {@code tables.each}, without their secret keys.
   */
  List<PlannedPart> freezeTransforms(JobSpec spec, Optional<String> entry) {
    List<JobSpec.Part> own = entry.map(spec.each()::get).orElse(spec.parts()).transforms();
    return IntStream.range(0, own.size())
        .mapToObj(i -> freeze(owner(entry) + ".transforms[" + i + "]", own.get(i), ""))
        .toList();
  }

  /** All of a part's keys. */
  public Options thaw(PlannedPart part) {
    Map<String, Object> all = new LinkedHashMap<>(part.options());
    all.putAll(parts.getOrDefault(part.path(), Map.of()));
    return Options.of(all);
  }

  /** What to remove from messages. */
  public Secrets redaction() {
    Secrets secrets = Secrets.NONE;
    for (String value : hadoop.values()) {
      secrets = secrets.with(value);
    }
    for (Map<String, Object> part : parts.values()) {
      for (Object value : part.values()) {
        secrets = secrets.with(value);
      }
    }
    return secrets;
  }

  @Override
  public String toString() {
    return "JobSecrets" + parts.keySet();
  }
}
