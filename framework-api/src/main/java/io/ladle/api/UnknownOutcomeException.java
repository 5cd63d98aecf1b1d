package io.ladle.api;

/** Whether the job's commit took effect could not be learned, so nothing was cleaned up. */
public final class UnknownOutcomeException extends LadleException {
  private static final long serialVersionUID = 1L;

  public UnknownOutcomeException(String message, Throwable cause) {
    super(message, cause);
  }
}
