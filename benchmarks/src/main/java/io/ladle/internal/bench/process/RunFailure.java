package io.ladle.internal.bench.process;

/** A tool failed, or what it wrote is wrong. Its time does not count; the other tools carry on. */
public final class RunFailure extends Exception {

  private static final long serialVersionUID = 1L;

  public RunFailure(String reason) {
    super(reason);
  }

  /** The reason, in one line. */
  public String reason() {
    return String.valueOf(getMessage()).lines().findFirst().orElse("");
  }
}
