package io.ladle.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.ladle.api.dialect.DatabaseUri;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The parts of {@code scheme://user:password@hosts/database?parameters}; any may be empty. */
record UriLogin(DatabaseUri place, String user, String password) {
  /** A password may hold signs that should have been encoded, as long as the host is plain. */
  private static final Pattern URI =
      Pattern.compile(
          "(?s)([a-zA-Z][a-zA-Z0-9+]*)://(?:([^:/?]*)(?::(?!\\d+[/?,])(.*?))?@)?"
              + "((?:(?:\\[[\\w:.%]+]|[\\w.%-]*+)(?::\\d+)?,?)*+)(?:/([^?@]*))?(?:\\?(.*))?");

  static boolean isUri(String url) {
    return url.matches("(?s)[a-zA-Z][a-zA-Z0-9+]*://.*");
  }

  /**
   * Reads a URI.
   *
   * @throws IllegalArgumentException with a message for the user, which quotes nothing
   */
  static UriLogin parse(String uri) {
    Matcher parts = URI.matcher(uri);
    // After a password, a later @ leaves it open where the password ends.
    if (!parts.matches() || (parts.group(3) != null && uri.indexOf('@', parts.end(4)) >= 0)) {
      throw new IllegalArgumentException(
          "expected a URI such as postgres://user@host:5432/database?name=value, with any @ or / in a password or value written as %40 and %2F");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String pair :
        Splitter.on('&').omitEmptyStrings().split(Objects.requireNonNullElse(parts.group(6), ""))) {
      String[] sides = pair.split("=", 2);
      parameters.put(decode(sides[0]), sides.length == 2 ? decode(sides[1]) : "");
    }
    String user = Optional.ofNullable(parameters.remove("user")).orElse(decode(parts.group(2)));
    String password =
        Optional.ofNullable(parameters.remove("password")).orElse(decode(parts.group(3)));
    String scheme = parts.group(1).toLowerCase(Locale.ROOT);
    return new UriLogin(
        new DatabaseUri(scheme, decode(parts.group(4)), decode(parts.group(5)), parameters),
        user,
        password);
  }

  /** A plus is no space here, and a percent sign with no code stands for itself. */
  private static String decode(@Nullable String part) {
    return part == null
        ? ""
        : URLDecoder.decode(
            part.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  @Override
  public String toString() {
    return "UriLogin[" + place.hosts() + "]";
  }
}
