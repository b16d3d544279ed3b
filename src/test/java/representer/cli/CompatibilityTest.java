package representer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import representer.options.Option;

/**
 * What users' programs may rely on is listed a line at a time, and no line may ever stop being
 * true. Run it with -Dmanual=write to add new lines; that removes none.
 */
class CompatibilityTest {
  private static final Path FOLDER = Path.of("src/test/resources/interface");
  private static final Set<String> API =
      Set.of("representer", "representer.model", "representer.ml");

  @Test
  void theJavaApiOnlyGrows() throws IOException {
    check(
        "java.txt",
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("representer")
                .stream()
                .filter(type -> API.contains(type.getPackageName()))
                .<Class<?>>map(JavaClass::reflect)
                .filter(type -> Modifier.isPublic(type.getModifiers()))
                .filter(type -> type.getProtectionDomain().equals(Main.class.getProtectionDomain()))
                .flatMap(CompatibilityTest::facts));
  }

  @Test
  void commandsAndFlagsOnlyGrow() throws IOException {
    check(
        "flags.txt",
        Commands.all().stream()
            .flatMap(
                command ->
                    Stream.concat(
                        Stream.of(needs(command)),
                        command.flags().stream().map(flag -> command.words() + " " + fact(flag)))));
  }

  private static String needs(Command command) {
    return command.words()
        + " needs "
        + command.flags().stream().filter(Flag::required).map(Flag::name).toList();
  }

  private static String fact(Flag flag) {
    Option<?> option = flag.option();
    return "%s: %s, %s, default %s"
        .formatted(flag.typed(), flag.kind(), option.range(), option.fallback());
  }

  private static Stream<String> facts(Class<?> type) {
    String name = name(type);
    return Stream.of(
            Stream.of(name + " is " + (type.isInterface() ? "an interface" : "a class")),
            Stream.concat(
                    Stream.ofNullable(type.getGenericSuperclass()),
                    Arrays.stream(type.getGenericInterfaces()))
                .filter(parent -> !parent.equals(Object.class))
                .map(parent -> name + " is a " + name(parent)),
            Stream.<Executable>concat(
                    Arrays.stream(type.getDeclaredConstructors()),
                    Arrays.stream(type.getDeclaredMethods()))
                .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
                .map(member -> name + signature(member)))
        .flatMap(lines -> lines);
  }

  private static String signature(Executable member) {
    String call =
        names(member.getGenericParameterTypes())
            + (member.getExceptionTypes().length == 0
                ? ""
                : " throws " + names(member.getExceptionTypes()));
    return member instanceof Method method
        ? ".%s%s: %s%s"
            .formatted(
                method.getName(),
                call,
                Modifier.isStatic(method.getModifiers()) ? "static " : "",
                name(method.getGenericReturnType()))
        : call;
  }

  private static String names(Type[] types) {
    return Arrays.stream(types)
        .map(CompatibilityTest::name)
        .collect(Collectors.joining(", ", "(", ")"));
  }

  private static String name(Type type) {
    return type.getTypeName().replaceAll("\\b(java|org)(\\.[a-z]+)+\\.|\\brepresenter\\.", "");
  }

  private static void check(String file, Stream<String> facts) throws IOException {
    Set<String> now = facts.collect(Collectors.toCollection(TreeSet::new));
    List<String> promised = Files.readAllLines(FOLDER.resolve(file));
    assertThat(promised.stream().filter(line -> !now.contains(line)))
        .as("promises broken")
        .isEmpty();
    if ("write".equals(System.getProperty("manual"))) {
      Files.write(FOLDER.resolve(file), now);
    }
    now.removeAll(Files.readAllLines(FOLDER.resolve(file)));
    assertThat(now).as("new promises, which -Dmanual=write records").isEmpty();
  }
}
