package io.ladle.api.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Map;
import java.util.StringJoiner;

/**
 * A URI such as {@code postgres://etl@localhost/shop?sslmode=require}, decoded, and without its
 * account and password.
 *
 * @param scheme in lower case
 * @param hosts each name, with any port after a colon, and commas between; or empty
 * @param database its name, or empty
 * @param parameters those after the question mark, in order
 */
public record DatabaseUri(
    String scheme, String hosts, String database, Map<String, String> parameters) {
  /** The usual form of a JDBC URL, for a start such as {@code jdbc:postgresql:}. */
  public String toJdbc(String prefix) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    parameters.forEach((name, value) -> query.add(encode(name) + "=" + encode(value)));
    return prefix + "//" + (hosts.isEmpty() ? "localhost" : hosts) + "/" + encode(database) + query;
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
