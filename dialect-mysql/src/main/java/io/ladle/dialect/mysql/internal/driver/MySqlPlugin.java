package io.ladle.dialect.mysql.internal.driver;

import com.mysql.cj.jdbc.AbandonedConnectionCleanupThread;
import org.pf4j.Plugin;

/** Ends Connector/J's thread when the plugin is unloaded, since it would keep all its classes. */
public final class MySqlPlugin extends Plugin {
  @Override
  public void stop() {
    AbandonedConnectionCleanupThread.uncheckedShutdown();
  }
}
