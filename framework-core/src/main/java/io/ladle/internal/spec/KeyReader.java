package io.ladle.internal.spec;

import com.google.common.base.Ascii;
import io.ladle.api.Problem;
import io.ladle.api.option.Configurable;
import io.ladle.api.option.Option;
import io.ladle.api.option.Options;
import io.ladle.api.option.Suggestions;
import io.ladle.api.option.Surroundings;
import io.ladle.internal.message.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** Reads the objects of one job against declared options, and collects every fault. */
final class KeyReader {

  private Variables variables;
  private final List<Problem> problems = new ArrayList<>();
  private Secrets secrets = Secrets.NONE;
  private BiFunction<String, BooleanSupplier, Optional<String>> user =
      (prompt, needed) -> Optional.empty();

  KeyReader(Variables variables) {
    this.variables = variables;
  }

  void asking(BiFunction<String, BooleanSupplier, Optional<String>> user) {
    this.user = user;
  }

  List<Problem> problems() {
    return problems;
  }

  /** The secrets met so far. */
  Secrets secrets() {
    return secrets;
  }

  Variables variables() {
    return variables;
  }

  void use(Variables others) {
    variables = others;
  }

  /** From now on, leaves {@code ${table}} and {@code ${schema}} for the planner to fill in. */
  void keepTableReferences() {
    Map<String, String> set = new HashMap<>(Map.of("table", "${table}", "schema", "${schema}"));
    set.putAll(variables.set());
    variables = new Variables(set, variables.environment());
  }

  void fault(String path, String message) {
    problems.add(new Problem(path, message));
  }

  /** Starts on a value that should be an object. */
  Optional<Keys> open(String path, Object plain, Configuration hadoop) {
    if (plain instanceof Map<?, ?> entries) {
      return Optional.of(new Keys(path, entries, hadoop));
    }
    fault(path, "expected an object in braces");
    return Optional.empty();
  }

  /** One object, whose keys are taken off as they are read. Their letter case does not count. */
  final class Keys {
    private final String path;
    private final Configuration hadoop;
    private final Map<String, Object> left = new LinkedHashMap<>();
    private final Map<String, Object> valid = new LinkedHashMap<>();
    private final List<String> known = new ArrayList<>();
    private final List<String> missing = new ArrayList<>();
    private final Set<String> misspelt = new HashSet<>();

    private Keys(String path, Map<?, ?> entries, Configuration hadoop) {
      this.path = path;
      this.hadoop = hadoop;
      entries.forEach((key, value) -> left.put(key.toString(), value));
    }

    /** Takes a key's value as it is written. */
    Optional<Object> take(String name) {
      known.add(name);
      List<String> spellings =
          left.keySet().stream().filter(key -> key.strip().equalsIgnoreCase(name)).toList();
      if (spellings.size() > 1) {
        fault(path + "." + name, "this key is set twice, as " + String.join(" and ", spellings));
      }
      List<Object> values = new ArrayList<>();
      spellings.forEach(key -> values.add(left.remove(key)));
      return values.stream().findFirst();
    }

    /** Takes the value of a key that must be there. */
    Optional<Object> require(String name, Supplier<String> help) {
      Optional<Object> value = take(name);
      if (value.isEmpty()) {
        missing.add(name);
        // A misspelt key is one fault, which refuseRest reports.
        if (left.keySet().stream()
            .noneMatch(key -> Suggestions.closest(key, List.of(name)).isPresent())) {
          fault(path + "." + name, "is missing. " + help.get());
        }
      }
      return value;
    }

    /**
     * Reads some keys into {@link #options}.
     *
     * @return whether the required ones among them are there and valid
     */
    boolean read(List<Option<?>> options) {
      boolean complete = true;
      for (Option<?> option : options) {
        String name = option.name();
        (option.isRequired() ? require(name, option::help) : take(name))
            .flatMap(plain -> check(option, path + "." + name, plain))
            .ifPresent(value -> valid.put(name, value));
        complete &= !option.isRequired() || valid.containsKey(name);
      }
      return complete;
    }

    /**
     * Has an extension add the values that the job leaves to its surroundings.
     *
     * @return whether the values are then of use
     */
    boolean complete(Configurable extension) {
      Optional<Options> all = extension.complete(options(), new Client());
      all.ifPresent(
          found -> {
            valid.clear();
            valid.putAll(found.asMap());
          });
      secrets = secrets.withKeys(extension.options(), valid);
      return all.isPresent();
    }

    private final class Client implements Surroundings {
      /** A key that is misspelt, or whose value was refused, has its one fault already. */
      @Override
      public void add(String key, String message) {
        if (problems.stream().noneMatch(problem -> problem.path().equals(path + "." + key))
            && left.keySet().stream()
                .noneMatch(other -> Suggestions.closest(other, List.of(key)).isPresent())) {
          fault(path + "." + key, message);
        }
      }

      @Override
      public Map<String, String> environment() {
        return variables.environment();
      }

      @Override
      public Optional<Object> read(Option<?> key, Object plain) {
        return check(key, path + "." + key.name(), plain);
      }

      @Override
      public Optional<String> ask(String prompt, BooleanSupplier needed) {
        return problems.isEmpty() ? user.apply(prompt, needed) : Optional.empty();
      }
    }

    /** The valid values that have been read. */
    Options options() {
      return Options.of(valid);
    }

    /** Whether an unknown key has been reported as a slip for this one. */
    boolean isMisspelt(String name) {
      return misspelt.contains(name);
    }

    /** Reports the keys that nothing took. */
    void refuseRest() {
      refuse(key -> true);
    }

    /** Reports those that look like slips, when it is not known what else the object may hold. */
    void refuseSlips() {
      refuse(key -> Suggestions.closest(key, known).isPresent());
    }

    private void refuse(Predicate<String> which) {
      for (String key : left.keySet()) {
        if (which.test(key)) {
          List<String> choices = Suggestions.closest(key, missing).isPresent() ? missing : known;
          Suggestions.closest(key, choices).ifPresent(misspelt::add);
          fault(path + "." + key, "unknown key; " + Suggestions.advice(key, choices, "keys"));
        }
      }
    }

    private Optional<Object> check(Option<?> option, String at, Object plain) {
      int before = problems.size();
      Object value = plain;
      if (option.shape() == Option.Shape.GROUP) {
        Optional<Keys> members = open(at, spelledOut(option, plain), hadoop);
        if (members.isPresent()) {
          members.get().read(option.members());
          members.get().refuseRest();
          value = members.get().valid;
        }
      } else {
        value = resolve(at, plain, option.isSecret());
      }
      if (problems.size() > before) {
        return Optional.empty();
      }
      if (option.isSecret()) {
        secrets = secrets.with(value);
      }
      try {
        option.read(value);
        return Optional.of(value);
      } catch (IllegalArgumentException wrong) {
        fault(at, wrong.getMessage() + found(option, value));
        return Optional.empty();
      }
    }

    /**
     * A word, a list or a flag in place of a group stands for its first key, unless that is a
     * number.
     */
    private static Object spelledOut(Option<?> group, Object plain) {
      Option<?> first = group.members().get(0);
      boolean bare =
          plain instanceof String
              || plain instanceof List
              || (plain instanceof Boolean && first.shape() == Option.Shape.FLAG);
      return bare && first.shape() != Option.Shape.INTEGER ? Map.of(first.name(), plain) : plain;
    }

    private String found(Option<?> option, Object value) {
      if (option.isSecret() || value instanceof Map || value instanceof List) {
        return "";
      }
      String text = Ascii.truncate(value.toString(), 60, "...");
      return ", but found "
          + (value instanceof String ? '"' + text + '"' : text)
          + Suggestions.closest(text, option.choices())
              .map(choice -> "; did you mean \"" + choice + "\"?")
              .orElse("");
    }

    /** A value with the references in its strings replaced. */
    Object resolve(String at, Object plain, boolean secret) {
      if (plain instanceof String text) {
        return variables.resolve(text, hadoop, secret, message -> fault(at, message));
      }
      if (plain instanceof List<?> items) {
        return IntStream.range(0, items.size())
            .mapToObj(i -> resolve(at + "[" + i + "]", items.get(i), secret))
            .toList();
      }
      if (plain instanceof Map<?, ?> entries) {
        Map<String, Object> resolved = new LinkedHashMap<>();
        entries.forEach(
            (key, item) -> resolved.put(key.toString(), resolve(at + "." + key, item, secret)));
        return resolved;
      }
      return plain;
    }
  }
}
