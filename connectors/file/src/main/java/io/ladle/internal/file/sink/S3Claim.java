package io.ladle.internal.file.sink;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.ladle.api.LadleException;
import io.ladle.internal.file.S3Bucket;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * A run's hold on the next commit of a folder on S3. It counts until there is a manifest with its
 * number, and is never deleted before.
 *
 * @param version the version of this layout
 * @param run the run that holds it
 * @param uploads the ids of the uploads that it completes, by their files' relative paths
 * @param unmarks whether it takes {@code _SUCCESS} away meanwhile
 */
record S3Claim(int version, String run, Map<String, String> uploads, boolean unmarks) {
  static final int VERSION = 1;

  private static final Pattern NAME = Pattern.compile("_ladle-([0-9]{8,18})\\.claim");
  private static final JsonMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES).build();

  static String name(long commit) {
    return String.format(Locale.ROOT, "_ladle-%08d.claim", commit);
  }

  /** The number of the claim that has this name, or 0 if it is no claim's. */
  static long commitOf(String fileName) {
    Matcher name = NAME.matcher(fileName);
    return name.matches() ? Long.parseLong(name.group(1)) : 0;
  }

  static Optional<S3Claim> read(S3Bucket bucket, Path file) throws IOException {
    Optional<byte[]> text = bucket.get(file);
    if (text.isEmpty()) {
      return Optional.empty();
    }
    JsonNode tree = JSON.readTree(text.get());
    if (tree.path("version").asInt() != VERSION) {
      throw new LadleException(file + " is not of version " + VERSION + "; use a newer Ladle");
    }
    return Optional.of(JSON.treeToValue(tree, S3Claim.class));
  }

  byte[] toJson() throws IOException {
    return JSON.writeValueAsBytes(this);
  }
}
