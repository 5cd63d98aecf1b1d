package io.ladle.internal.spec;

import io.ladle.internal.message.Failures;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * What the references in a job's strings stand for. A resolved value is never searched again.
 *
 * @param set the values of {@code ${NAME}}
 * @param environment the values of {@code ${env:NAME}}
 */
public record Variables(Map<String, String> set, Map<String, String> environment) {

  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");

  /** Given values, with this process's environment. */
  public static Variables of(Map<String, String> set) {
    return new Variables(set, System.getenv());
  }

  /**
   * Replaces the references in a text.
   *
   * @param hadoop where credential providers are configured
   * @param secret whether the text is the value of a secret key, and so must not be quoted
   * @param faults receives a message for each reference that cannot be resolved
   */
  String resolve(String text, Configuration hadoop, boolean secret, Consumer<String> faults) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference -> {
              if (reference.group(1) == null) {
                return Matcher.quoteReplacement("${");
              }
              try {
                if (reference.group(2).isEmpty()) {
                  throw new IOException("a \"${\" is not closed; write \"$${\" for that very text");
                }
                return Matcher.quoteReplacement(value(reference.group(1), hadoop, secret));
              } catch (IOException | IllegalArgumentException unresolved) {
                faults.accept(Failures.describe(unresolved));
                return "";
              }
            });
  }

  private String value(String reference, Configuration hadoop, boolean secret) throws IOException {
    int colon = reference.indexOf(':');
    String name = reference.substring(colon + 1);
    if (colon < 0) {
      String hint = environment.containsKey(name) ? ", or write ${env:" + name + "}" : "";
      return found(set.get(name), "${%s} is not set; pass --set %1$s=VALUE%s", name, hint);
    }
    return switch (reference.substring(0, colon).toLowerCase(Locale.ROOT)) {
      case "env" ->
          found(
              environment.get(name),
              "the environment variable %s is not set; %s",
              name,
              "export it");
      case "file" -> file(Path.of(name));
      case "credential" -> credential(name, hadoop, secret);
      default ->
          throw new IOException(
              "a reference is ${env:NAME}, ${file:PATH}, ${credential:ALIAS} or ${NAME};"
                  + " write \"$${\" for that very text");
    };
  }

  private static String found(@Nullable String value, String fault, String name, String hint)
      throws IOException {
    if (value == null) {
      throw new IOException(fault.formatted(name, hint));
    }
    return value;
  }

  /** A file's text, without the line end that editors add. */
  private static String file(Path file) throws IOException {
    if (Files.size(file) > MAX_FILE_BYTES) {
      throw new IOException(file + " is larger than the 1 MB that ${file:...} reads");
    }
    try {
      return Files.readString(file).replaceFirst("\\r?\\n\\z", "");
    } catch (CharacterCodingException notText) {
      throw new IOException(file + " is not UTF-8 text", notText);
    }
  }

  private static String credential(String alias, Configuration hadoop, boolean secret)
      throws IOException {
    if (!secret) {
      throw new IOException(
          "this key's value is shown in plans and logs, so it cannot hold a ${credential:...}");
    }
    char[] value = hadoop.getPasswordFromCredentialProviders(alias);
    return found(
        value == null ? null : new String(value),
        "no credential provider holds \"%s\"; %s",
        alias,
        "name the provider in \"hadoop.security.credential.provider.path\" under \"hadoop\"");
  }

  @Override
  public String toString() {
    return "Variables" + set.keySet();
  }
}
