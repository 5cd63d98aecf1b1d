package io.ladle.internal.conceal;

import com.google.common.base.Throwables;
import io.ladle.api.LadleException;
import io.ladle.api.connector.BadRow;
import io.ladle.api.connector.ForwardingTaskContext;
import io.ladle.api.connector.TaskContext;
import io.ladle.api.data.Batch;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An attempt as the source or one transform sees it. No hidden value gets out through it. */
public final class ConcealingContext extends ForwardingTaskContext {
  /** A call of the source or of the transform. */
  @FunctionalInterface
  public interface Call<T> {
    T run() throws IOException;
  }

  private final HiddenColumns hidden;
  private volatile @Nullable LadleException refusal;

  public ConcealingContext(TaskContext attempt, HiddenColumns hidden) {
    super(attempt);
    this.hidden = hidden;
  }

  /** Calls the source. */
  public <T> T guard(Call<T> call) throws IOException {
    return guard(call, hidden::hide);
  }

  /** Calls a transform with some rows. */
  public Batch guard(Batch input, Call<Batch> call) throws IOException {
    return guard(call, failure -> hidden.hide(failure, input));
  }

  private <T> T guard(Call<T> call, Function<Exception, IOException> hide) throws IOException {
    try {
      return call.run();
    } catch (IOException | RuntimeException failure) {
      if (hidden.isEmpty()) {
        throw failure;
      }
      LadleException safe = refusal;
      if (safe != null && Throwables.getCausalChain(failure).contains(safe)) {
        throw safe;
      }
      throw hide.apply(failure);
    }
  }

  @Override
  public void reject(BadRow row) throws IOException {
    try {
      super.reject(hidden.hide(row));
    } catch (LadleException oneTooMany) {
      refusal = oneTooMany;
      throw oneTooMany;
    }
  }
}
