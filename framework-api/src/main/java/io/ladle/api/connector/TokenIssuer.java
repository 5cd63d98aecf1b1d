package io.ladle.api.connector;

import io.ladle.api.option.Options;
import java.io.IOException;
import java.util.Optional;

/**
 * A source or sink whose server wants Kerberos, such as Hive's metastore. Only the client has a
 * ticket, so it gets a delegation token for the tasks and the commit. They find it among the tokens
 * of Hadoop's current {@code UserGroupInformation}, as does a client whose ticket has expired.
 */
public interface TokenIssuer {
  /**
   * The service name under which the token will be found, which tells this server from others; or
   * nothing if the server needs no token. A job gets one token for each name.
   */
  Optional<String> tokenService(Options options) throws IOException;

  /**
   * On a client that has a ticket: asks the server for a token.
   *
   * @return the token, as Hadoop's {@code Token.encodeToUrlString} writes it
   */
  String issueToken(Options options) throws IOException;
}
