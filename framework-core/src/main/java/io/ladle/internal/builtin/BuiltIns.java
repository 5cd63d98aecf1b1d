package io.ladle.internal.builtin;

import com.google.common.base.Suppliers;
import io.ladle.api.LadleException;
import io.ladle.api.Pluggable;
import io.ladle.internal.plan.PlainJson;
import io.ladle.internal.plugin.ClassPathExtensions;
import io.ladle.internal.plugin.Extensions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * The extensions that come with the engine. Their modules are on its class path, and come first.
 */
public final class BuiltIns {
  private static final List<String> MODULES = List.of("jdbc", "file", "formats", "transforms");

  private BuiltIns() {}

  /** The built-ins, followed by the plugins' extensions, for one job. */
  public static Extensions around(Configuration hadoop, Extensions plugins) {
    return plugins
        .after(Loaded.ALL)
        .forJob(installed -> new JobServices(installed, hadoop, Suppliers.memoize(PlainJson::new)));
  }

  private static final class Loaded {
    static final List<Pluggable> ALL = load();

    private static List<Pluggable> load() {
      List<Pluggable> all = new ArrayList<>();
      List<String> faults = new ArrayList<>();
      try {
        for (String module : MODULES) {
          all.addAll(
              ClassPathExtensions.find(
                  BuiltIns.class.getClassLoader(), "META-INF/ladle/" + module + ".idx", faults));
        }
      } catch (IOException unreadable) {
        faults.add(unreadable.toString());
      }
      if (!faults.isEmpty()) {
        throw new LadleException("Ladle's own jars are damaged: " + String.join("; ", faults));
      }
      return List.copyOf(all);
    }
  }
}
