package io.ladle.internal.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.net.UrlEscapers;
import io.ladle.api.InvalidJobException;
import io.ladle.api.LadleException;
import io.ladle.api.position.Position;
import io.ladle.internal.cli.view.Words;
import io.ladle.internal.engine.StoredPositions;
import io.ladle.internal.message.Secrets;
import io.ladle.internal.plan.PlainJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tool {@code job}. Each saved job is a folder with its arguments and its position. */
final class SavedJobs {
  private static final int VERSION = 1;
  private static final String FILE = "job.json";
  private static final String SUFFIX = ".job";

  /** The stored file. It holds no password. */
  record Saved(
      int version,
      String tool,
      Map<String, String> flags,
      Map<String, String> properties,
      List<String> rest) {}

  private final Session session;
  private final Arguments arguments;
  private final Path store;
  private final PlainJson json = new PlainJson();

  SavedJobs(Session session, Arguments arguments) {
    this.session = session;
    this.arguments = arguments;
    Path own = session.home().resolve(".sqoop/ladle");
    store =
        arguments
            .find("meta-connect")
            .map(
                url ->
                    own.resolve(
                        "metastore-"
                            + Hashing.sha256().hashString(url, UTF_8).toString().substring(0, 12)))
            .orElse(own);
    if (arguments.has("meta-connect")) {
      session.warn("Ladle uses no metastore: these jobs are kept in " + store);
    }
  }

  void run() throws IOException {
    arguments.atMostOne("create", "delete", "exec", "show", "list");
    if (arguments.has("create")) {
      create(folder("create"));
    } else if (arguments.has("exec")) {
      execute(folder("exec"));
    } else if (arguments.has("show")) {
      show(folder("show"));
    } else if (arguments.has("delete")) {
      MoreFiles.deleteRecursively(existing(folder("delete")), RecursiveDeleteOption.ALLOW_INSECURE);
    } else if (arguments.has("list")) {
      session.terminal().out().println("Available jobs:");
      names().forEach(name -> session.terminal().out().println("  " + Words.line(name)));
    } else {
      throw new InvalidJobException(
          "job", "give one of --create, --exec, --show, --delete and --list");
    }
  }

  private Path folder(String flag) {
    return store.resolve(
        UrlEscapers.urlFormParameterEscaper().escape(arguments.require(flag)) + SUFFIX);
  }

  private Path existing(Path folder) throws IOException {
    if (!Files.exists(folder.resolve(FILE))) {
      throw new LadleException(
          "there is no such saved job; the jobs are: "
              + String.join(", ", names())
              + ". Those of Sqoop's own metastore must be created again.");
    }
    return folder;
  }

  private List<String> names() throws IOException {
    if (!Files.isDirectory(store)) {
      return List.of();
    }
    try (Stream<Path> folders = Files.list(store)) {
      return folders
          .filter(folder -> Files.exists(folder.resolve(FILE)))
          .map(folder -> URLDecoder.decode(MoreFiles.getNameWithoutExtension(folder), UTF_8))
          .sorted()
          .toList();
    }
  }

  private void create(Path folder) throws IOException {
    List<String> words = arguments.rest();
    if (words.isEmpty() || words.get(0).equals("job")) {
      throw new InvalidJobException("--create", "give the tool and its arguments after a lone --");
    }
    Arguments given = Arguments.parse(words.get(0), words.subList(1, words.size()));
    if (Files.exists(folder.resolve(FILE))) {
      throw new LadleException("A job named " + arguments.require("create") + " already exists");
    }
    if (Account.holdsPassword(given.find("connect").orElse(""))) {
      throw new InvalidJobException(
          "--connect",
          "a saved job stores no password; take it out of the URL, and use --password-file");
    }
    if (given.has("password")) {
      session.warn(
          "the password is not saved, and is asked for at each run; for a script, use --password-file or --password-alias");
      given = given.without("password").with(Map.of("P", ""));
    }
    Map<String, String> properties = new LinkedHashMap<>(arguments.properties());
    properties.putAll(given.properties());
    if (properties.keySet().removeIf(Secrets::isSecretProperty)) {
      session.warn("properties that hold secrets are not saved; give them to each --exec");
    }
    save(folder, new Arguments(given.tool(), given.flags(), properties, given.rest()));
  }

  private void save(Path folder, Arguments job) throws IOException {
    Path draft = Files.createTempFile(Files.createDirectories(folder), ".draft", "");
    Files.writeString(
        draft,
        json.write(new Saved(VERSION, job.tool(), job.flags(), job.properties(), job.rest())));
    Files.move(draft, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
  }

  private Arguments load(Path folder) throws IOException {
    String text = Files.readString(existing(folder).resolve(FILE));
    if (!Integer.valueOf(VERSION).equals(json.read(text, Map.class).get("version"))) {
      throw new LadleException(
          folder.resolve(FILE) + " is not of version " + VERSION + "; use a newer Ladle");
    }
    Saved saved = json.read(text, Saved.class);
    return new Arguments(saved.tool(), saved.flags(), saved.properties(), saved.rest());
  }

  private void execute(Path folder) throws IOException {
    Arguments saved = load(folder);
    Arguments over = Arguments.parse(saved.tool(), arguments.rest());
    Path state = folder.resolve("state");
    if (over.has("last-value") && !over.has("print-job") && !arguments.has("print-job")) {
      // The position starts again from the new value.
      save(folder, saved.with(Map.of("last-value", over.require("last-value"))));
      if (Files.exists(state)) {
        MoreFiles.deleteRecursively(state, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    boolean otherPassword =
        Stream.of("password", "password-file", "password-alias", "P").anyMatch(over::has);
    Map<String, String> flags =
        new LinkedHashMap<>(
            (otherPassword ? saved.without("password-file", "password-alias", "P") : saved)
                .flags());
    flags.putAll(over.flags());
    arguments.find("print-job").ifPresent(none -> flags.put("print-job", none));
    Map<String, String> properties = new LinkedHashMap<>(saved.properties());
    properties.putAll(arguments.properties());
    properties.putAll(over.properties());
    new Sqoop(session)
        .run(
            new Arguments(
                saved.tool(),
                flags,
                properties,
                over.rest().isEmpty() ? saved.rest() : over.rest()),
            Optional.of(state));
  }

  private void show(Path folder) throws IOException {
    Arguments saved = load(folder);
    PrintWriter out = session.terminal().out();
    out.println(
        "Job: "
            + Words.line(arguments.require("show"))
            + "\nTool: "
            + saved.tool()
            + "\nOptions:\n"
            + "-".repeat(28));
    saved
        .without("last-value")
        .flags()
        .forEach(
            (flag, value) ->
                out.println(Words.line(flag + " = " + (value.isEmpty() ? "true" : value))));
    StoredPositions.inFolder(
            "file:" + folder.resolve("state").toAbsolutePath(), "sqoop", session.engine())
        .stream()
        .map(Position::last)
        .filter(last -> !last.isEmpty())
        .findFirst()
        .or(() -> saved.find("last-value"))
        .ifPresent(value -> out.println("incremental.last.value = " + Words.line(value)));
  }
}
