package dev.footfall.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** A parsed JSON value: a map, a list, a string, a number, a boolean or null. */
record JsonText(Object value) {
  static JsonText parse(String text) {
    try (JsonParser parser = new JsonFactory().createParser(ObjectReadContext.empty(), text)) {
      parser.nextToken();
      return read(parser);
    }
  }

  JsonText get(String name) {
    return (JsonText) ((Map<?, ?>) value).get(name);
  }

  List<JsonText> items() {
    return ((List<?>) value).stream().map(JsonText.class::cast).toList();
  }

  String text() {
    return (String) value;
  }

  long number() {
    return ((Number) value).longValue();
  }

  private static JsonText read(JsonParser parser) {
    return new JsonText(
        switch (parser.currentToken()) {
          case START_OBJECT -> {
            Map<String, JsonText> members = new LinkedHashMap<>();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
              parser.nextToken();
              members.put(name, read(parser));
            }
            yield members;
          }
          case START_ARRAY -> {
            List<JsonText> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
              items.add(read(parser));
            }
            yield items;
          }
          case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
          case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
          default -> parser.getValueAsString();
        });
  }
}
