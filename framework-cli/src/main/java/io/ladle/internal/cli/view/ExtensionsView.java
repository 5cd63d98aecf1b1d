package io.ladle.internal.cli.view;

import com.google.common.collect.ImmutableMap;
import io.ladle.Installation;
import io.ladle.Installation.LoadedPlugin;
import io.ladle.api.InvalidJobException;
import io.ladle.api.Pluggable;
import io.ladle.api.connector.Sink;
import io.ladle.api.connector.Source;
import io.ladle.api.dialect.Dialect;
import io.ladle.api.dialect.DialectFactory;
import io.ladle.api.format.Format;
import io.ladle.api.option.Option;
import io.ladle.api.option.Suggestions;
import io.ladle.api.plugin.Installed;
import io.ladle.api.transform.Transform;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The plugins and extensions that are present, with the keys that each declares. */
public final class ExtensionsView {

  /**
   * One extension.
   *
   * @param kind such as {@code source}
   * @param extension the extension
   * @param from its plugin's id, or {@code built in}
   * @param keys its options, by the part of a job that takes them
   */
  private record Entry(
      String kind, Pluggable extension, String from, Map<String, List<Option<?>>> keys) {}

  private final List<LoadedPlugin> plugins;
  private final List<String> faults;
  private final List<Entry> entries = new ArrayList<>();

  /**
   * A view of the extensions.
   *
   * @param name that of the extension or plugin to show, or nothing for all
   */
  public ExtensionsView(Installation installation, Optional<String> name) {
    Installed all = installation.extensions();
    plugins = installation.plugins();
    faults = installation.faults();
    for (Dialect dialect : all.ofKind(Dialect.class)) {
      add("dialect", dialect, Map.of("jdbc source", dialect.sourceOptions()));
    }
    // A factory is installed once for each of its drivers.
    Set<String> factories = new HashSet<>();
    for (DialectFactory factory : all.ofKind(DialectFactory.class)) {
      if (factories.add(factory.name())) {
        add("dialect", factory, Map.of());
      }
    }
    for (Source<?, ?> source : all.ofKind(Source.class)) {
      add("source", source, Map.of("source", source.options()));
    }
    for (Sink<?, ?> sink : all.ofKind(Sink.class)) {
      add("sink", sink, Map.of("sink", sink.options()));
    }
    for (Format format : all.ofKind(Format.class)) {
      add(
          "format",
          format,
          Map.of("file sink", format.writeOptions(), "file source", format.readOptions()));
    }
    for (Transform transform : all.ofKind(Transform.class)) {
      add("transform", transform, Map.of("transform", transform.options()));
    }
    List<String> names =
        entries.stream().map(entry -> entry.extension().name()).distinct().toList();
    name.ifPresent(
        wanted -> {
          entries.removeIf(
              entry ->
                  !entry.extension().name().equalsIgnoreCase(wanted)
                      && !entry.from().equals(wanted));
          if (entries.isEmpty()) {
            throw new InvalidJobException(
                "NAME",
                "nothing is called \""
                    + wanted
                    + "\"; "
                    + Suggestions.advice(wanted, names, "names")
                    + all.faultNote());
          }
        });
  }

  private void add(String kind, Pluggable extension, Map<String, List<Option<?>>> keys) {
    String from =
        plugins.stream()
            .filter(plugin -> plugin.extensions().contains(extension))
            .map(LoadedPlugin::id)
            .findFirst()
            .orElse("built in");
    entries.add(new Entry(kind, extension, from, new TreeMap<>(keys)));
  }

  /** A line for each extension, then the plugins' files. */
  public void printList(Terminal terminal) {
    TextTable table = new TextTable().add("KIND", "NAME", "FROM", "DESCRIPTION");
    entries.forEach(
        entry ->
            table.add(
                entry.kind(), entry.extension().name(), entry.from(), describe(entry.extension())));
    table.print(terminal.out(), "");
    TextTable files = new TextTable().add("PLUGIN", "VERSION", "FILES");
    for (LoadedPlugin plugin : plugins) {
      files.add(plugin.id(), plugin.version(), plugin.jar().toString());
      plugin.libraries().forEach(library -> files.add("", "", library.toString()));
    }
    terminal.out().println();
    files.print(terminal.out(), "");
    terminal.out().println("\nTo see the keys that one takes: ladle plugins NAME");
    terminal.warn(faults);
  }

  /** Each extension with its keys. */
  public void printKeys(Terminal terminal) {
    for (Entry entry : entries) {
      terminal
          .out()
          .println(
              Words.line(
                  entry.extension().name()
                      + " "
                      + entry.kind()
                      + ": "
                      + describe(entry.extension())));
      entry
          .keys()
          .forEach(
              (place, options) -> {
                if (!options.isEmpty()) {
                  terminal.out().println("  Keys in a " + place);
                  TextTable table = new TextTable();
                  flatten("", options)
                      .forEach((key, option) -> table.add(key, shape(option), help(option)));
                  table.print(terminal.out(), "    ");
                }
              });
      terminal.out().println();
    }
  }

  public Map<String, Object> json() {
    Map<String, Object> document = new LinkedHashMap<>();
    document.put(
        "plugins",
        plugins.stream()
            .map(
                plugin ->
                    ImmutableMap.of(
                        "id",
                        plugin.id(),
                        "version",
                        plugin.version(),
                        "jar",
                        plugin.jar().toString(),
                        "libraries",
                        plugin.libraries().stream().map(Path::toString).toList()))
            .toList());
    document.put("extensions", entries.stream().map(ExtensionsView::json).toList());
    document.put("faults", faults);
    return document;
  }

  private static Map<String, Object> json(Entry entry) {
    List<Object> options = new ArrayList<>();
    entry
        .keys()
        .forEach(
            (place, declared) ->
                flatten("", declared)
                    .forEach(
                        (key, option) ->
                            options.add(
                                ImmutableMap.of(
                                    "key",
                                    key,
                                    "in",
                                    place,
                                    "value",
                                    shape(option),
                                    "required",
                                    option.isRequired(),
                                    "help",
                                    help(option)))));
    return ImmutableMap.of(
        "kind",
        entry.kind(),
        "name",
        entry.extension().name(),
        "from",
        entry.from(),
        "description",
        describe(entry.extension()),
        "options",
        options);
  }

  private static String describe(Pluggable extension) {
    return extension.description()
        + (extension instanceof Dialect dialect
            ? " (" + String.join(", ", dialect.urlPrefixes()) + ")"
            : "");
  }

  private static Map<String, Option<?>> flatten(String prefix, List<Option<?>> options) {
    Map<String, Option<?>> flat = new LinkedHashMap<>();
    for (Option<?> option : options) {
      if (option.shape() == Option.Shape.GROUP) {
        flat.putAll(flatten(prefix + option.name() + ".", option.members()));
      } else {
        flat.put(prefix + option.name(), option);
      }
    }
    return flat;
  }

  private static String shape(Option<?> option) {
    return option.shape() == Option.Shape.CHOICE
        ? String.join("|", option.choices())
        : Option.spelling(option.shape());
  }

  private static String help(Option<?> option) {
    String note =
        option
            .defaultValue()
            .filter(value -> !(value instanceof Map))
            .map(
                value ->
                    value instanceof Enum<?> choice
                        ? Option.spelling(choice)
                        : value instanceof String ? "\"" + value + "\"" : value.toString())
            .map(value -> " (default " + value + ")")
            .orElse(option.isRequired() ? " (required)" : "");
    return option.help().replaceFirst("\\.$", "") + note;
  }
}
