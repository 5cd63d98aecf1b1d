package io.ladle.dist.manual;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A block of Java in the reference: its imports, and then an excerpt of a source file. */
record JavaSample(String text) {
  private static final Pattern IMPORT = Pattern.compile("(?m)^import (?:static )?([\\w.]+);");
  private static final Pattern NAME = Pattern.compile("(?<![\\w.])\\w+");
  private static final String LITERALS_AND_COMMENTS =
      "\"(?:\\\\.|[^\"\\\\\n])*+\"|//.*|(?s:/\\*.*?\\*/)";

  /** The code without imports, line comments and white space. */
  static String bare(String java) {
    return java.replaceAll("(?m)(^|\\s)//.*$|^import .*;$", "").replaceAll("\\s", "");
  }

  /** The imports that the sample lacks or has wrong, if it is an excerpt of this source. */
  List<String> faultsAgainst(String source) {
    Set<String> used =
        NAME.matcher(IMPORT.matcher(text).replaceAll("").replaceAll(LITERALS_AND_COMMENTS, ""))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    Set<String> shown = imports(text);
    Set<String> real = imports(source);
    Set<String> faults = new TreeSet<>();
    for (String name : real) {
      if (used.contains(name.substring(name.lastIndexOf('.') + 1)) && !shown.contains(name)) {
        faults.add("lacks import " + name);
      }
    }
    for (String name : shown) {
      String itsPackage = "package " + name.substring(0, name.lastIndexOf('.')) + ";";
      if (!real.contains(name) && !source.contains(itsPackage)) {
        faults.add("has an import that its source lacks: " + name);
      }
    }
    return List.copyOf(faults);
  }

  private static Set<String> imports(String java) {
    return IMPORT.matcher(java).results().map(found -> found.group(1)).collect(Collectors.toSet());
  }
}
