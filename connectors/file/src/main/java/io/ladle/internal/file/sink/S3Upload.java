package io.ladle.internal.file.sink;

import com.fasterxml.jackson.databind.json.JsonMapper;
import io.ladle.api.LadleException;
import io.ladle.internal.file.Locations;
import io.ladle.internal.file.S3Bucket;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** An upload that has all its parts, and only waits to be completed. */
record S3Upload(String id, List<S3Bucket.Uploaded> parts) {
  private static final JsonMapper JSON = new JsonMapper();

  /** The one that {@link S3Staging} made for a file. */
  static S3Upload of(FileSink.Written file) throws IOException {
    return JSON.readValue(file.staged(), S3Upload.class);
  }

  /** Makes a file appear in a folder, under a name that nothing else has. It is safe to repeat. */
  static void complete(S3Bucket bucket, Path folder, FileSink.Written file) throws IOException {
    S3Upload upload = of(file);
    Path path = Locations.child(folder, file.name());
    try {
      bucket.complete(upload.at(path), upload.parts());
    } catch (FileNotFoundException gone) {
      // An earlier try has completed it, or someone has aborted it.
      if (bucket.head(path).filter(head -> head.status().getLen() == file.bytes()).isEmpty()) {
        throw new LadleException(
            "the upload of %s was aborted, by another run or by the bucket's rules; run the job again"
                .formatted(path),
            gone);
      }
    }
  }

  String toJson() throws IOException {
    return JSON.writeValueAsString(this);
  }

  S3Bucket.Pending at(Path path) {
    return new S3Bucket.Pending(path, id);
  }
}
