package io.ladle.internal.spec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.ladle.api.InvalidJobException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Reads the JSON of a job into plain values. Comments and a comma after the last entry are allowed,
 * and a key set to null counts as absent.
 */
public final class JobJson {

  /** The most bytes in a job file. */
  public static final int MAX_BYTES = 4 << 20;

  private static final int MAX_DEPTH = 16;
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .build();

  private JobJson() {}

  /** The job's top-level object. */
  public static Map<String, Object> read(byte[] json) {
    if (json.length > MAX_BYTES) {
      throw new InvalidJobException("$", "a job file has at most 4 MB; is this a data file?");
    }
    try (JsonParser parser = FACTORY.createParser(json)) {
      try {
        return document(parser);
      } catch (JsonProcessingException broken) {
        throw fault(
            parser,
            Objects.requireNonNullElse(broken.getLocation(), parser.currentLocation()),
            reason(broken));
      }
    } catch (IOException undecodable) {
      throw new InvalidJobException("$", "the file is not text; save the job as UTF-8");
    }
  }

  private static Map<String, Object> document(JsonParser parser) throws IOException {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw fault(parser, "a job is one object in braces, with a \"source\" and a \"sink\"");
    }
    Map<String, Object> job = object(parser);
    if (parser.nextToken() != null) {
      throw fault(parser, "there is more after the job's closing brace");
    }
    return job;
  }

  private static Map<String, Object> object(JsonParser parser) throws IOException {
    Map<String, Object> entries = new LinkedHashMap<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      if (parser.nextToken() != JsonToken.VALUE_NULL) {
        entries.put(key, value(parser));
      }
    }
    return entries;
  }

  private static Object value(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(parser);
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          items.add(value(parser));
        }
        yield items;
      }
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValueExact();
      case VALUE_NULL -> throw fault(parser, "a list cannot hold null");
      default -> parser.getText();
    };
  }

  /** Jackson's reason in a user's words. It may quote the text, which may be a password. */
  private static String reason(JsonProcessingException broken) {
    String reason = String.valueOf(broken.getOriginalMessage());
    if (broken instanceof StreamConstraintsException) {
      return "a job nests at most " + MAX_DEPTH + " deep, and has no huge keys or numbers";
    } else if (reason.startsWith("Duplicate")) {
      return "this key is set twice; keep one";
    } else if (reason.startsWith("Unexpected end-of-input")) {
      return "the file ends early; a closing quote, bracket or brace is missing";
    } else if (reason.contains("expecting comma")) {
      return "a comma is missing before this, or a quote inside a string lacks its backslash";
    } else if (reason.contains("character escape")) {
      return "a backslash in a string must be doubled";
    } else if (reason.contains("CTRL-CHAR")) {
      return "a string cannot span lines or hold a tab; close its quote, or write \\n or \\t";
    } else if (reason.startsWith("Unrecognized token")
        || reason.contains("double-quote")
        || reason.contains("valid value")) {
      return "keys and text go in straight double quotes (\")";
    } else if (reason.contains("UTF-8")) {
      return "these bytes are not UTF-8; save the job as UTF-8";
    }
    return reason.replaceFirst("(?s) \\(for .*", "");
  }

  private static InvalidJobException fault(JsonParser parser, String reason) {
    return fault(parser, parser.currentTokenLocation(), reason);
  }

  private static InvalidJobException fault(JsonParser parser, JsonLocation at, String reason) {
    return new InvalidJobException(
        path(parser.getParsingContext()),
        "broken JSON at line " + at.getLineNr() + ", column " + at.getColumnNr() + ": " + reason);
  }

  private static String path(JsonStreamContext context) {
    if (context.inRoot()) {
      return "$";
    }
    String parent = path(context.getParent());
    if (context.inArray()) {
      return parent + "[" + context.getCurrentIndex() + "]";
    }
    return context.hasCurrentName() ? parent + "." + context.getCurrentName() : parent;
  }
}
