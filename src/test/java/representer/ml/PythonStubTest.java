package representer.ml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.ml.param.Param;
import org.junit.jupiter.api.Test;

/** Holds the Python types to the Params. Run it with -Dmanual=write to renew them. */
class PythonStubTest {
  private static final Path STUB = Path.of("src/main/python/representer/ml.pyi");
  private static final Map<String, String> TYPES =
      Map.of(
          "BooleanParam",
          "bool",
          "DoubleParam",
          "float",
          "IntParam",
          "int",
          "LongParam",
          "int",
          "Param",
          "str",
          "StringArrayParam",
          "list[str]");
  private static final String HEAD =
      """
      # Written by PythonStubTest from the Java Params.
      from collections.abc import Sequence
      from typing import Literal, TypedDict

      from pyspark.ml.param import Param
      from typing_extensions import Self, Unpack

      from representer._stage import FunctionEstimator, FunctionModel
      """;

  @Test
  void declaresEveryParamWithItsType() throws IOException {
    List<FunctionEstimator<?, ?>> estimators = ParamsTest.estimators().toList();
    List<Param<?>> common =
        Arrays.stream(estimators.get(0).params())
            .filter(param -> estimators.stream().allMatch(each -> each.hasParam(param.name())))
            .toList();
    StringBuilder stub = new StringBuilder(HEAD).append(classes("Common", "TypedDict", "", common));
    for (FunctionEstimator<?, ?> estimator : estimators) {
      List<Param<?>> own =
          Arrays.stream(estimator.params())
              .filter(param -> common.stream().noneMatch(each -> each.name().equals(param.name())))
              .toList();
      String name = estimator.getClass().getSimpleName();
      stub.append(classes(name, "_CommonKeywords", "(_CommonParams)", own))
          .append(
              """

              class @Model(FunctionModel, _@Params): ...

              class @(FunctionEstimator[@Model], _@Params):
                  def __init__(self, **params: Unpack[_@Keywords]) -> None: ...
                  def setParams(self, **params: Unpack[_@Keywords]) -> Self: ...
              """
                  .replace("@", name));
    }
    if ("write".equals(System.getProperty("manual"))) {
      Files.writeString(STUB, stub);
    }
    assertThat(STUB).content(UTF_8).isEqualTo(stub.toString());
  }

  private static String classes(String name, String keywords, String base, List<Param<?>> params) {
    return "\nclass _%sKeywords(%s, total=False):\n".formatted(name, keywords)
        + each(params, param -> "    %s: %s\n".formatted(param.name(), accepted(param)))
        + "\nclass _%sParams%s:\n".formatted(name, base)
        + each(params, param -> "    %s: Param[%s]\n".formatted(param.name(), type(param)))
        + each(params, PythonStubTest::accessors);
  }

  private static String each(List<Param<?>> params, Function<Param<?>, String> line) {
    return params.stream().map(line).collect(Collectors.joining());
  }

  private static String accessors(Param<?> param) {
    String suffix =
        param.name().substring(0, 1).toUpperCase(Locale.ROOT) + param.name().substring(1);
    return "    def get%s(self) -> %s: ...\n    def set%s(self, value: %s) -> Self: ...\n"
        .formatted(suffix, type(param), suffix, accepted(param));
  }

  private static String type(Param<?> param) {
    return TYPES.get(param.getClass().getSimpleName());
  }

  private static String accepted(Param<?> param) {
    boolean freeText =
        type(param).equals("str")
            && !param.name().endsWith("Col")
            && !param.doc().contains("Must be one of");
    return type(param)
        + (freeText ? " | float | Sequence[str | int]" : "")
        + (param.doc().contains("unset is auto") ? " | Literal[\"auto\"]" : "")
        + " | None";
  }
}
