package io.ladle.internal.sqoop;

import com.google.common.base.Splitter;
import io.ladle.api.InvalidJobException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The flag {@code --hcatalog-storage-stanza}, as the keys of a new table. */
final class StorageStanza {
  private static final String QUOTED = "\\s*[\"']([^\"']*)[\"']\\s*";

  private static final Pattern STANZA =
      Pattern.compile(
          "(?is)\\s*(?:row\\s+format\\s+delimited(?:\\s+fields\\s+terminated\\s+by"
              + QUOTED
              + ")?)?"
              + "\\s*(?:stored\\s+as\\s+(orc|parquet|avro|text)(?:file)?)?"
              + "\\s*(?:location"
              + QUOTED
              + ")?"
              + "\\s*(?:tblproperties\\s*\\((.*)\\))?\\s*;?\\s*");

  private static final Pattern PROPERTY = Pattern.compile(QUOTED + "=" + QUOTED);

  private StorageStanza() {}

  static Map<String, Object> keys(String stanza) {
    Matcher parts = STANZA.matcher(stanza);
    if (!parts.matches()) {
      throw refusal(
          "expected STORED AS and one of PARQUET, ORC, AVRO and TEXTFILE, with perhaps a delimiter, a LOCATION and a codec");
    }
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("format", Objects.requireNonNullElse(parts.group(2), "text").toLowerCase(Locale.ROOT));
    if (parts.group(1) != null) {
      keys.put("delimiter", TextFlags.mark("hcatalog-storage-stanza", parts.group(1)));
    }
    if (parts.group(3) != null) {
      keys.put("path", parts.group(3));
    }
    for (String entry :
        Splitter.on(',').omitEmptyStrings().split(Objects.requireNonNullElse(parts.group(4), ""))) {
      Matcher property = PROPERTY.matcher(entry.toLowerCase(Locale.ROOT));
      if (property.matches() && property.group(1).matches("orc\\.compress|parquet\\.compression")) {
        keys.put(
            "compression",
            Map.of("zlib", "deflate", "uncompressed", "none")
                .getOrDefault(property.group(2), property.group(2)));
      } else if (!property.matches()
          || !(property.group(1).equals("transactional") && property.group(2).equals("false"))) {
        throw refusal("Ladle does not set the property " + entry.strip());
      }
    }
    return keys;
  }

  private static InvalidJobException refusal(String reason) {
    return new InvalidJobException(
        "--hcatalog-storage-stanza", reason + "; for anything else, make the table in Hive first");
  }
}
