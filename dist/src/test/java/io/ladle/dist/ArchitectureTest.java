package io.ladle.dist;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class ArchitectureTest {
  private static final Pattern MUTABLE_TYPE =
      Pattern.compile(
          "java\\.util\\.(concurrent\\..*|(Array|Linked|Hash|Tree|Enum|Identity|Weak|Bit)\\w+"
              + "|Properties|Random)|java\\.lang\\.(ThreadLocal|StringBuilder).*|java\\.text\\..*"
              + "|org\\.apache\\.hadoop\\.conf\\.Configuration");

  private static final Path ROOT = Path.of("..");

  private static final JavaClasses PRODUCT =
      modules("framework-(api|core|cli)|sqoop|dialect-.*|connectors/.*");

  /** The connectors that are plugins, and their libraries, are not on the tests' class path. */
  private static final ClassLoader WITH_PLUGINS = withPlugins();

  @Test
  void theApiDependsOnlyOnTheJdkPf4jAndJSpecify() {
    classes()
        .that(in("framework-api"))
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(
                "io.ladle.api..",
                "java..",
                "javax.net..",
                "jdk.net..",
                "org.pf4j..",
                "org.jspecify.."))
        .check(PRODUCT);
  }

  @Test
  void theFrameworkKnowsNoDialectAndNoDriver() {
    noClasses()
        .that(in("framework-.*|sqoop|connectors/.*"))
        .should()
        .dependOnClassesThat(
            in("dialect-.*")
                .or(
                    resideInAnyPackage(
                        "org.postgresql..",
                        "com.mysql..",
                        "org.mariadb..",
                        "oracle..",
                        "org.h2..")))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "dialect-h2, org.h2..",
    "dialect-postgres, org.postgresql..",
    "dialect-mysql, com.mysql.. org.mariadb.. com.github.shyiko..",
    "dialect-oracle, oracle..",
    "dialect-generic, java.sql..",
  })
  void aDialectUsesOnlyTheApiAndItsDriver(String module, String drivers) {
    classes()
        .that(in(module))
        .should()
        .onlyDependOnClassesThat(
            in(module)
                .or(resideInAnyPackage(drivers.split(" ")))
                .or(resideInAnyPackage("io.ladle.api..", "org.pf4j..", "org.jspecify.."))
                .or(resideInAnyPackage("java..", "javax..")))
        .check(PRODUCT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc", "file", "formats", "transforms", "hive", "iceberg"})
  void aBuiltInKnowsLadleOnlyThroughTheApi(String name) {
    String module = "connectors/" + name;
    noClasses()
        .that(in(module))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.ladle..")
                .and(DescribedPredicate.not(in(module + "|framework-api"))))
        .check(PRODUCT);
  }

  @Test
  void theEngineKnowsNoBuiltIn() {
    noClasses()
        .that(in("framework-core"))
        .should()
        .dependOnClassesThat(in("connectors/.*"))
        .check(PRODUCT);
  }

  @Test
  void theCommandLineIsAClientOfThePublicClasses() {
    noClasses()
        .that(in("framework-cli"))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("io.ladle.internal..")
                .and(DescribedPredicate.not(in("framework-cli"))))
        .check(PRODUCT);
  }

  /**
   * Hadoop's DB formats are a way to write jdbc jobs, so their adapters have to name those keys.
   */
  @Test
  void theEngineReadsNoConnectorsKey() throws IOException {
    Pattern byName =
        Pattern.compile(
            "(asMap|options)\\(\\)\\s*\\.(get|containsKey|remove)\\(\\s*\"|Option\\.\\w+\\(\\s*\"");
    List<String> naming = new ArrayList<>();
    try (Stream<Path> files = Files.walk(ROOT.resolve("framework-core/src/main/java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.getFileName().toString().matches("Db(In|Out)put\\.java")
            && byName.matcher(Files.readString(file)).find()) {
          naming.add(file.getFileName().toString());
        }
      }
    }

    assertThat(naming).containsExactly("JobKeys.java");
  }

  /** The formats for Hadoop's two APIs share their names, as Hadoop's own do. */
  @Test
  void noTwoClassesHaveOneName() {
    assertThat(PRODUCT)
        .filteredOn(type -> type.isTopLevelClass() && !type.getName().endsWith(".package-info"))
        .filteredOn(type -> !type.getPackageName().equals("io.ladle.mapred"))
        .extracting(JavaClass::getSimpleName)
        .doesNotHaveDuplicates();
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void whatIsNotPublicApiLivesUnderInternal() {
    classes()
        .that(in("framework-(core|cli)|sqoop|connectors/.*"))
        .should()
        .resideInAnyPackage(
            "io.ladle.internal..",
            "io.ladle",
            "io.ladle.mapreduce",
            "io.ladle.mapred",
            "io.ladle.sqoop")
        .check(PRODUCT);
  }

  @Test
  void driversAreCalledDirectlySoThatEachPluginGetsItsOwn() {
    noClasses()
        .should()
        .callMethod(java.sql.DriverManager.class, "getConnection", String.class, Properties.class)
        .orShould()
        .callMethod(java.sql.DriverManager.class, "getDriver", String.class)
        .check(PRODUCT);
  }

  @Test
  void noStaticFieldChanges() {
    List<JavaField> statics =
        PRODUCT.stream()
            .flatMap(type -> type.getFields().stream())
            .filter(field -> field.getModifiers().contains(JavaModifier.STATIC))
            .toList();

    // Hadoop makes a program's formats and committer anew, and gives them no object to share.
    // An entry of this registry lasts only as long as its job.
    assertThat(statics)
        .filteredOn(ArchitectureTest::isMutable)
        .extracting(JavaField::getFullName)
        .containsExactly("io.ladle.internal.program.JobSession.RUNNING");
  }

  /** Judges the value, since a field declared as a Map may hold either kind. */
  private static boolean isMutable(JavaField field) {
    if (field.getRawType().isPrimitive() || field.getRawType().isEquivalentTo(String.class)) {
      return !field.getModifiers().contains(JavaModifier.FINAL);
    }
    try {
      Field reflected =
          Class.forName(field.getOwner().getName(), true, WITH_PLUGINS)
              .getDeclaredField(field.getName());
      reflected.setAccessible(true);
      Object value = reflected.get(null);
      return !field.getModifiers().contains(JavaModifier.FINAL)
          || (value != null && MUTABLE_TYPE.matcher(value.getClass().getName()).matches());
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  private static DescribedPredicate<JavaClass> in(String modules) {
    Pattern location = Pattern.compile("/(" + modules.replace(".*", "[^/]*") + ")/target/");
    return DescribedPredicate.describe(
        "are in " + modules,
        type ->
            type.getBaseComponentType()
                .getSource()
                .filter(source -> location.matcher(source.getUri().toString()).find())
                .isPresent());
  }

  private static ClassLoader withPlugins() {
    try (Stream<Path> files = Files.walk(ROOT.resolve("connectors"), 4)) {
      List<URL> places = new ArrayList<>();
      for (Path file :
          files
              .filter(path -> path.toString().matches(".*/target/(classes|dependency/.*)"))
              .toList()) {
        places.add(file.toUri().toURL());
      }
      return new URLClassLoader(
          places.toArray(URL[]::new), ArchitectureTest.class.getClassLoader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JavaClasses modules(String names) {
    try (Stream<Path> folders = Files.walk(ROOT, 2)) {
      return new ClassFileImporter()
          .importPaths(
              folders
                  .filter(folder -> ROOT.relativize(folder).toString().matches(names))
                  .map(folder -> folder.resolve("target/classes"))
                  .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
