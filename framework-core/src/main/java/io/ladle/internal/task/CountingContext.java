package io.ladle.internal.task;

import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.ForwardingTaskContext;
import io.ladle.api.connector.TaskContext;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/** An attempt as one of its stages sees it, which counts the rows that this stage rejects. */
final class CountingContext extends ForwardingTaskContext {

  private final AtomicLong rejected = new AtomicLong();

  CountingContext(TaskContext attempt) {
    super(attempt);
  }

  long rejected() {
    return rejected.get();
  }

  @Override
  public void reject(BadRow row) throws IOException {
    super.reject(row);
    rejected.incrementAndGet();
  }
}
