package io.ladle.internal.file.sink;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.ladle.internal.file.StoredFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Sends requests on threads of its own, several at once, up to a total weight. */
final class S3Requests implements Closeable {
  private static final int AT_ONCE = 16;

  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("ladle-s3-%d").build());
  private final int capacity;
  private final Semaphore room;
  private final CompletableFuture<Boolean> failure = new CompletableFuture<>();

  /** A request about one item. */
  @FunctionalInterface
  interface ForItem<T> {
    void send(T item) throws IOException;
  }

  S3Requests(int capacity) {
    this.capacity = capacity;
    room = new Semaphore(capacity);
  }

  /** Sends a request for each item. None is still under way when it returns or throws. */
  static <T> void forEach(Collection<T> items, ForItem<T> request) throws IOException {
    try (S3Requests requests = new S3Requests(AT_ONCE)) {
      List<CompletableFuture<T>> sent = new ArrayList<>();
      for (T item : items) {
        sent.add(
            requests.start(
                1,
                () -> {
                  request.send(item);
                  return item;
                }));
      }
      for (CompletableFuture<T> answer : sent) {
        await(answer);
      }
    }
  }

  /** Starts a request once there is room for it. It throws if an earlier one has failed. */
  <T> CompletableFuture<T> start(int weight, StoredFile.Step<T> request) throws IOException {
    int share = Math.min(weight, capacity);
    room.acquireUninterruptibly(share);
    if (failure.isDone()) {
      room.release(share);
      await(failure);
    }
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return request.run();
          } catch (IOException | RuntimeException e) {
            failure.completeExceptionally(e);
            throw new CompletionException(e);
          } finally {
            room.release(share);
          }
        },
        threads);
  }

  static <T> T await(CompletableFuture<T> answer) throws IOException {
    try {
      return answer.join();
    } catch (CompletionException failed) {
      Throwable cause = Objects.requireNonNullElse(failed.getCause(), failed);
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw new IOException(cause);
    }
  }

  /** Waits for those that are under way. */
  @Override
  public void close() {
    room.acquireUninterruptibly(capacity);
    room.release(capacity);
    threads.shutdown();
  }
}
