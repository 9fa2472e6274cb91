// kernelglass list
#include "cli/commands.h"
#include "demos/demo.h"
#include "io/document.h"

static void print_demo(const Demo *demo) {
  printf("%s: %s\n  variants\n", demo->name, demo->summary);
  for (const Variant *v = demo->variants; v < demo->variants + demo->variant_count; v++)
    printf("    %-11s %s\n", v->name, v->idea);
  printf("  scenes\n");
  for (const Scene *scene = demo->scenes; scene < demo->scenes + demo->scene_count; scene++)
    printf("    %-11s %s\n", scene->name, scene->summary);
  if (demo->parameter_count) printf("  parameters\n");
  for (int i = 0; i < demo->parameter_count; i++) {
    const Parameter *p = &demo->parameters[i];
    printf("    %-11s %s\n%16s%g by default, from %g to %g; used by", p->name, p->meaning, "",
           p->initial, p->low, p->high);
    for (const Scene *scene = demo->scenes; scene < demo->scenes + demo->scene_count; scene++)
      if (scene->parameters & 1U << i) printf(" %s", scene->name);
    printf("\n");
  }
}

static json_t *describe_demo(const Demo *demo) {
  json_t *variants = json_array(), *scenes = json_array(), *parameters = json_array();
  for (const Variant *v = demo->variants; v < demo->variants + demo->variant_count; v++)
    variants = document_append(variants, json_pack("{ss ss sb}", "name", v->name, "summary",
                                                   v->idea, "takes_block", !v->own_shape));
  for (const Scene *s = demo->scenes; s < demo->scenes + demo->scene_count; s++)
    scenes = document_append(scenes, json_pack("{ss ss}", "name", s->name, "summary", s->summary));
  for (const Parameter *p = demo->parameters; p < demo->parameters + demo->parameter_count; p++)
    parameters = document_append(parameters, json_pack("{ss ss sf sf sf}", "name", p->name,
                                                       "summary", p->meaning, "default", p->initial,
                                                       "minimum", p->low, "maximum", p->high));
  return json_pack("{ss ss so so so}", "name", demo->name, "summary", demo->summary, "variants",
                   variants, "scenes", scenes, "parameters", parameters);
}

bool command_list(const Options *options, Error *error) {
  if (options->operand_count)
    return FAIL(error, STATUS_BAD_INPUT, "list takes no argument, but got '%s'",
                options->operands[0]);
  if (!options->values[OPTION_JSON]) {
    for (int i = 0; i < demo_count(); i++) {
      printf("%s", i ? "\n" : "");
      print_demo(demo_at(i));
    }
    return true;
  }
  json_t *demos = json_array();
  for (int i = 0; i < demo_count(); i++)
    demos = document_append(demos, describe_demo(demo_at(i)));
  json_t *document = document_merge(document_create(), json_pack("{so}", "demos", demos));
  bool ok = document_print(document, error);
  json_decref(document);
  return ok;
}
