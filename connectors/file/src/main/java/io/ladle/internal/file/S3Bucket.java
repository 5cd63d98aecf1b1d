package io.ladle.internal.file;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import io.ladle.api.TransientException;
import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.Constants;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.WriteOperationHelper;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import org.apache.hadoop.fs.s3a.commit.files.UploadEtag;
import org.apache.hadoop.fs.s3a.impl.PutObjectOptions;
import org.apache.hadoop.fs.s3a.impl.write.WriteObjectFlags;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CompleteMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListMultipartUploadsRequest;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/**
 * The requests that a commit on S3 needs, one to a call. They go through S3A, and so have its
 * credentials, encryption and retries, but none of the probes by which it mimics folders.
 */
public final class S3Bucket {
  private static final int PAGE = 1000;
  private static final int NOT_FOUND = 404;
  private static final int SERVER_FAULT = 500;

  /** The answers to a conditional put that found an object there, or one on its way. */
  private static final Set<Integer> TAKEN = Set.of(409, 412);

  private final S3AFileSystem fs;
  private final S3Client client;
  private final RequestFactory requests;
  private final WriteOperationHelper helper;

  /** An object, with the metadata that it was given. */
  public record Head(FileStatus status, String etag, Map<String, String> metadata) {}

  /** An upload that has been neither completed nor aborted. */
  public record Pending(Path path, String id) {}

  /** What the store answered to one part of an upload. The checksum may be empty. */
  public record Uploaded(String etag, String algorithm, String checksum) {}

  private S3Bucket(S3AFileSystem fs) throws IOException {
    this.fs = fs;
    client = fs.getS3AInternals().getAmazonS3Client("commit");
    requests = fs.getRequestFactory();
    helper = fs.createWriteOperationHelper(fs.createSpan("ladle", null, null));
  }

  /** The bucket behind a file system, if that is S3A. */
  public static Optional<S3Bucket> of(FileSystem fs) throws IOException {
    FileSystem raw = fs instanceof FilterFileSystem filter ? filter.getRawFileSystem() : fs;
    return raw instanceof S3AFileSystem s3 ? Optional.of(new S3Bucket(s3)) : Optional.empty();
  }

  FileSystem fs() {
    return fs;
  }

  /** The property, if there is one, that turns off something which a commit needs. */
  public Optional<String> handicap() {
    return Stream.of(
            Constants.FS_S3A_CONDITIONAL_CREATE_ENABLED, Constants.MULTIPART_UPLOADS_ENABLED)
        .filter(key -> !fs.getConf().getBoolean(key, true))
        .findFirst();
  }

  private <T> T send(String action, Path path, CallableRaisingIOE<T> request) throws IOException {
    return helper.retry(action, path.toString(), true, request);
  }

  /** A task's request. The store has answered its run before, so a fault of its own may pass. */
  private <T> T sendForTask(String action, Path path, CallableRaisingIOE<T> request)
      throws IOException {
    try {
      return send(action, path, request);
    } catch (IOException e) {
      boolean passes =
          !(e instanceof AccessDeniedException)
              && Throwables.getCausalChain(e).stream()
                  .noneMatch(
                      link ->
                          link instanceof S3Exception answer && answer.statusCode() < SERVER_FAULT);
      throw passes ? new TransientException(String.valueOf(e.getMessage()), e) : e;
    }
  }

  private String key(Path path) {
    return path.toUri().getPath().substring(1);
  }

  private String keysIn(Path folder) {
    return folder.isRoot() ? "" : key(folder) + "/";
  }

  /**
   * The objects at any depth of a folder whose relative paths start with some text, by those paths.
   * One that only marks a folder has a closing slash.
   */
  public NavigableMap<String, FileStatus> list(Path folder, String start) throws IOException {
    return list(folder, start, null);
  }

  private NavigableMap<String, FileStatus> list(
      Path folder, String start, @Nullable String delimiter) throws IOException {
    NavigableMap<String, FileStatus> found = new TreeMap<>();
    String prefix = keysIn(folder);
    String token = null;
    do {
      ListObjectsV2Request request =
          requests
              .newListObjectsV2RequestBuilder(
                  prefix + start, delimiter, fs.getConf().getInt(Constants.MAX_PAGING_KEYS, PAGE))
              .continuationToken(token)
              .build();
      ListObjectsV2Response page = send("list", folder, () -> client.listObjectsV2(request));
      for (S3Object object : page.contents()) {
        String name = object.key().substring(prefix.length());
        // The latter is how EMR marks a folder.
        if (!name.isEmpty() && !name.endsWith("_$folder$")) {
          found.put(
              name, status(folder, name, object.size(), object.lastModified().toEpochMilli()));
        }
      }
      for (CommonPrefix inner : page.commonPrefixes()) {
        String name = inner.prefix().substring(prefix.length());
        found.put(name, status(folder, name, 0, 0));
      }
      token = Boolean.TRUE.equals(page.isTruncated()) ? page.nextContinuationToken() : null;
    } while (token != null);
    return found;
  }

  /** The files and folders that lie directly in a folder. */
  Collection<FileStatus> children(Path folder) throws IOException {
    return list(folder, "", "/").values();
  }

  static FileStatus status(Path folder, String name, long length, long changed) {
    // A key may start with a slash, which must not lead out of the folder.
    return new FileStatus(
        length, name.endsWith("/"), 1, 0, changed, Locations.child(folder, "./" + name));
  }

  public Optional<Head> head(Path file) throws IOException {
    return send(
        "head",
        file,
        () -> {
          try {
            HeadObjectResponse head =
                client.headObject(requests.newHeadObjectRequestBuilder(key(file)).build());
            long changed = head.lastModified().toEpochMilli();
            return Optional.of(
                new Head(
                    new FileStatus(head.contentLength(), false, 1, 0, changed, file),
                    head.eTag(),
                    head.metadata()));
          } catch (S3Exception e) {
            if (e.statusCode() == NOT_FOUND) {
              return Optional.empty();
            }
            throw e;
          }
        });
  }

  /** All of a small object, if it exists. */
  public Optional<byte[]> get(Path file) throws IOException {
    return send(
        "read",
        file,
        () -> {
          try {
            return Optional.of(
                client
                    .getObjectAsBytes(requests.newGetObjectRequestBuilder(key(file)).build())
                    .asByteArrayUnsafe());
          } catch (NoSuchKeyException absent) {
            return Optional.empty();
          }
        });
  }

  public void put(Path file, byte[] content) throws IOException {
    put(file, content, options(Map.of(), EnumSet.noneOf(WriteObjectFlags.class), null));
  }

  /** Puts an object unless one is there. If a reply was lost, that may be this very one. */
  public boolean putIfAbsent(Path file, byte[] content) throws IOException {
    return put(
        file, content, options(Map.of(), EnumSet.of(WriteObjectFlags.ConditionalOverwrite), null));
  }

  private boolean put(Path file, byte[] content, PutObjectOptions options) throws IOException {
    PutObjectRequest request =
        requests.newPutObjectRequestBuilder(key(file), options, content.length, false).build();
    return send(
        "write",
        file,
        () -> {
          try {
            client.putObject(request, RequestBody.fromBytes(content));
            return true;
          } catch (S3Exception e) {
            if (options.isNoObjectOverwrite() && TAKEN.contains(e.statusCode())) {
              return false;
            }
            throw e;
          }
        });
  }

  private static PutObjectOptions options(
      Map<String, String> metadata, EnumSet<WriteObjectFlags> flags, @Nullable String etag) {
    return new PutObjectOptions(null, metadata, flags, etag);
  }

  /** Removes objects of a folder by their relative paths, in no set order, if they exist. */
  public void delete(Path folder, Collection<String> names) throws IOException {
    int most = fs.getConf().getBoolean(Constants.ENABLE_MULTI_DELETE, true) ? PAGE : 1;
    for (List<String> some : Iterables.partition(names, most)) {
      List<ObjectIdentifier> keys =
          some.stream()
              .map(name -> ObjectIdentifier.builder().key(keysIn(folder) + name).build())
              .toList();
      if (keys.size() == 1) {
        send(
            "delete",
            folder,
            () ->
                client.deleteObject(
                    requests.newDeleteObjectRequestBuilder(keys.get(0).key()).build()));
        continue;
      }
      for (S3Error error :
          send(
                  "delete",
                  folder,
                  () -> client.deleteObjects(requests.newBulkDeleteRequestBuilder(keys).build()))
              .errors()) {
        if (!"NoSuchKey".equals(error.code())) {
          throw new IOException("cannot delete " + error.key() + ": " + error.message());
        }
      }
    }
  }

  /** Starts an upload, and returns its id. Nobody sees the object until that is completed. */
  public String startUpload(Path file, Map<String, String> metadata) throws IOException {
    CreateMultipartUploadRequest request =
        requests
            .newMultipartUploadRequestBuilder(
                key(file), options(metadata, EnumSet.noneOf(WriteObjectFlags.class), null))
            .build();
    return sendForTask("start upload", file, () -> client.createMultipartUpload(request))
        .uploadId();
  }

  /** Uploads the part with a number, from 1. */
  public Uploaded upload(Pending upload, int number, byte[] bytes, int length) throws IOException {
    UploadPartRequest request =
        helper
            .newUploadPartRequestBuilder(key(upload.path()), upload.id(), number, false, length)
            .build();
    RequestBody body =
        RequestBody.fromContentProvider(
            () -> new ByteArrayInputStream(bytes, 0, length), length, "application/octet-stream");
    UploadPartResponse part =
        sendForTask("upload", upload.path(), () -> client.uploadPart(request, body));
    UploadEtag tag =
        UploadEtag.fromCompletedPart(
            CompletedPart.builder()
                .eTag(part.eTag())
                .checksumCRC32(part.checksumCRC32())
                .checksumCRC32C(part.checksumCRC32C())
                .checksumSHA1(part.checksumSHA1())
                .checksumSHA256(part.checksumSHA256())
                .build());
    return new Uploaded(
        tag.getEtag(),
        Strings.nullToEmpty(tag.getChecksumAlgorithm()),
        Strings.nullToEmpty(tag.getChecksum()));
  }

  /** Makes an upload's object appear, in place of any other. */
  public void complete(Pending upload, List<Uploaded> parts) throws IOException {
    complete(upload, parts, PutObjectOptions.defaultOptions());
  }

  /** The same, if the object is still the given one, or still absent. */
  public void completeOver(Optional<Head> stored, Pending upload, List<Uploaded> parts)
      throws IOException {
    WriteObjectFlags condition =
        stored.isPresent()
            ? WriteObjectFlags.ConditionalOverwriteEtag
            : WriteObjectFlags.ConditionalOverwrite;
    complete(
        upload,
        parts,
        options(Map.of(), EnumSet.of(condition), stored.map(Head::etag).orElse(null)));
  }

  private void complete(Pending upload, List<Uploaded> parts, PutObjectOptions options)
      throws IOException {
    List<CompletedPart> numbered = new ArrayList<>();
    for (Uploaded part : parts) {
      UploadEtag tag =
          new UploadEtag(
              part.etag(),
              Strings.emptyToNull(part.algorithm()),
              Strings.emptyToNull(part.checksum()));
      numbered.add(UploadEtag.toCompletedPart(tag, numbered.size() + 1));
    }
    CompleteMultipartUploadRequest request =
        requests
            .newCompleteMultipartUploadRequestBuilder(
                key(upload.path()), upload.id(), numbered, options)
            .build();
    send("complete upload", upload.path(), () -> client.completeMultipartUpload(request));
  }

  /** Makes sure that an upload is no longer pending. It may have been completed. */
  public void abort(Pending upload) throws IOException {
    try {
      send(
          "abort upload",
          upload.path(),
          () ->
              client.abortMultipartUpload(
                  requests
                      .newAbortMultipartUploadRequestBuilder(key(upload.path()), upload.id())
                      .build()));
    } catch (FileNotFoundException over) {
      return;
    }
  }

  /** The pending uploads of one file. */
  public List<Pending> uploadsOf(Path file) throws IOException {
    return uploads(file, key(file), key(file)::equals);
  }

  /** The pending uploads at any depth of a folder. */
  public List<Pending> uploadsIn(Path folder) throws IOException {
    // MinIO lists those of one key or of the whole bucket, and none for a prefix.
    String endpoint = fs.getConf().getTrimmed(Constants.ENDPOINT, "");
    boolean amazon = endpoint.isEmpty() || endpoint.contains(".amazonaws.com");
    String prefix = keysIn(folder);
    return uploads(folder, amazon ? prefix : null, key -> key.startsWith(prefix));
  }

  /** An account that may not list uploads finds none. */
  private List<Pending> uploads(Path place, @Nullable String prefix, Predicate<String> wanted)
      throws IOException {
    ListMultipartUploadsRequest request =
        requests.newListMultipartUploadsRequestBuilder(prefix).build();
    Path root = new Path(place, "/");
    try {
      return send(
          "list uploads",
          place,
          () ->
              client.listMultipartUploadsPaginator(request).uploads().stream()
                  .filter(upload -> wanted.test(upload.key()))
                  .map(
                      upload -> new Pending(Locations.child(root, upload.key()), upload.uploadId()))
                  .toList());
    } catch (AccessDeniedException denied) {
      return List.of();
    }
  }
}
