package io.ladle.internal.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import io.ladle.api.LadleException;
import io.ladle.api.TransientException;
import io.ladle.api.job.Redactor;
import io.ladle.api.option.Option;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The secrets of a job, for removing them from whatever is shown or logged. Immutable. */
public final class Secrets implements Redactor {

  /** Knows no secret, and still masks what looks like a password in a URL. */
  public static final Secrets NONE = new Secrets(List.of());

  private static final String MASK = "***";
  private static final String SECRET_KEY = "[\\w.]{0,64}(?:password|passwd|pwd|secret|token)\\d?";
  private static final Pattern SECRET_PROPERTY =
      Pattern.compile("(?i).*(?:pass|pwd|secret|token|credential|authorization|api.?key).*");

  private static final Pattern SECRET_HADOOP_PROPERTY =
      Pattern.compile("(?i).*(password|passwd|pwd|secret|token)(\\.key)?");

  /** Group 1 is a password: in a parameter, libpq's settings, a user part, or Oracle's user/pw@. */
  private static final List<Pattern> IN_URL =
      List.of(
          Pattern.compile("(?i)[?&;:,(]" + SECRET_KEY + "=([^&;\\s]+)"),
          Pattern.compile("(?<!\\S)password=('[^']*'|\\S+)"),
          Pattern.compile("://[^/:@\\s]*:(?!\\d+/)(\\S+)@"),
          Pattern.compile("(?i)jdbc:\\w+:\\w+:[^/@:\\s]+/(\\S+)@"));

  /** A shorter secret is masked only as a whole word, or "a" would wreck every message. */
  private static final int UNMISTAKABLE_LENGTH = 12;

  private final List<String> values;

  private Secrets(List<String> values) {
    this.values =
        values.stream()
            .filter(value -> !value.isBlank())
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  /**
   * These secrets, and those in the value of a secret key: the passwords of a JDBC URL or of a map
   * of properties, and any other text whole.
   */
  public Secrets with(Object plain) {
    List<String> found = new ArrayList<>(values);
    if (plain instanceof Map<?, ?> properties) {
      properties.forEach(
          (key, value) -> {
            if (SECRET_PROPERTY.matcher(key.toString()).matches()) {
              found.add(value.toString());
            }
          });
    } else if (plain.toString().regionMatches(true, 0, "jdbc:", 0, 5)) {
      for (Pattern pattern : IN_URL) {
        pattern.matcher(plain.toString()).results().forEach(hit -> addForms(hit.group(1), found));
      }
    } else {
      found.add(plain.toString());
    }
    return new Secrets(found);
  }

  /** These secrets, and those in the values of some keys that are declared secret. */
  public Secrets withKeys(List<Option<?>> declared, Map<String, Object> values) {
    Secrets all = this;
    for (Option<?> option : declared) {
      Object value = values.get(option.name());
      all = option.isSecret() && value != null ? all.with(value) : all;
    }
    return all;
  }

  /** Whether the name of a Hadoop property says that its value is secret. */
  public static boolean isSecretProperty(String name) {
    return SECRET_HADOOP_PROPERTY.matcher(name).matches();
  }

  private static void addForms(String inUrl, List<String> found) {
    found.add(inUrl);
    // MySQL's host lists end a value at a comma or a bracket, and Oracle's may be quoted.
    found.add(inUrl.replaceFirst("[,)].*", ""));
    found.add(inUrl.replace("\"", ""));
    try {
      found.add(URLDecoder.decode(inUrl, UTF_8));
    } catch (IllegalArgumentException notEncoded) {
      // A bare percent sign: the driver can only take the password as it is written.
    }
  }

  @Override
  public LadleException explain(Throwable failure) {
    return Failures.forUser(failure, this);
  }

  @Override
  public String redact(String text) {
    String masked = text;
    for (String value : values) {
      masked =
          value.length() >= UNMISTAKABLE_LENGTH
              ? masked.replace(value, MASK)
              : masked.replaceAll(
                  "(?<!\\p{Alnum})" + Pattern.quote(value) + "(?!\\p{Alnum})", MASK);
    }
    for (Pattern pattern : IN_URL) {
      masked =
          pattern
              .matcher(masked)
              .replaceAll(
                  hit ->
                      Matcher.quoteReplacement(
                          hit.group().substring(0, hit.start(1) - hit.start())
                              + MASK
                              + hit.group().substring(hit.end(1) - hit.start())));
    }
    return masked;
  }

  /**
   * A stand-in for an exception and its causes, with their traces and without the secrets. A fault
   * that may pass stays one.
   */
  public Exception redact(Throwable error) {
    Exception copy = null;
    List<Throwable> chain = Throwables.getCausalChain(error);
    for (int i = chain.size() - 1; i >= 0; i--) {
      Throwable link = chain.get(i);
      boolean passes = link instanceof TransientException;
      String text =
          redact(
              passes || link instanceof Redacted
                  ? String.valueOf(link.getMessage())
                  : link.toString());
      copy =
          passes
              ? new TransientException(text, copy)
              : new Redacted(text, copy, NetworkFaults.is(link));
      copy.setStackTrace(link.getStackTrace());
    }
    return Objects.requireNonNull(copy);
  }

  static final class Redacted extends Exception {
    private static final long serialVersionUID = 1L;

    final boolean ofNetwork;

    Redacted(String text, @Nullable Throwable cause, boolean ofNetwork) {
      super(text, cause);
      this.ofNetwork = ofNetwork;
    }
  }
}
