package io.ladle.api.dialect;

/**
 * A dialect cannot offer something for this table, server or account, and the engine should plan
 * without it. The connection's transaction is still usable. The message is the reason that the plan
 * shows, as a clause such as "a view has no storage of its own".
 */
public final class UnavailableException extends Exception {
  private static final long serialVersionUID = 1L;

  public UnavailableException(String reason) {
    super(reason);
  }
}
