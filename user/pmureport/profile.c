// SPDX-License-Identifier: GPL-2.0
#include "pmureport/profile.h"

#include "pmureport/views.h"

/* A stack, and the sample's own place if that isn't its first frame. */
#define TRACE_MAX_FRAMES (STACK_MAX_FRAMES + 1)

static unsigned int what_to_keep(const struct settings *settings)
{
	unsigned int stacks = KEEP_FUNCTION | KEEP_CALLERS;
	unsigned int keeps = settings->keys.keeps;

	switch (settings->format) {
	case FORMAT_FOLDED:
		return keeps | stacks;
	case FORMAT_HTML:
	case FORMAT_PPROF:
		return keeps | stacks | KEEP_COMM | KEEP_CONTEXT;
	default:
		if (settings_want_stacks(settings))
			keeps |= stacks;
		return settings->tables & TABLE_HOT ? keeps | KEEP_CONTEXT : 0;
	}
}

static void free_profile(void *data)
{
	struct profile *profile = data;

	g_ptr_array_unref(profile->events);
	histogram_free(&profile->traces);
	histogram_free(&profile->branches);
	histogram_free(&profile->registers);
	histogram_free(&profile->aborts);
	g_free(profile);
}

void profiles_init(struct profiles *profiles, const struct settings *settings,
		   const struct catalog *catalog, struct stack *stack)
{
	*profiles = (struct profiles){
		.settings = settings,
		.description = catalog->description,
		.catalog = catalog,
		.keeps = what_to_keep(settings),
		.all = g_ptr_array_new_with_free_func(free_profile),
		.by_event = g_ptr_array_new(),
		.first_ns = UINT64_MAX,
		.stack = stack,
		.trace = g_malloc(sizeof(struct trace) + TRACE_MAX_FRAMES * sizeof(uint32_t)),
	};
}

void profiles_free(struct profiles *profiles)
{
	g_ptr_array_unref(profiles->all);
	g_ptr_array_unref(profiles->by_event);
	g_free(profiles->trace);
}

static bool differs_only_in_context(const struct profile *profile,
				    const struct recorded_event *event)
{
	const struct perf_event_attr *a = profile->attr, *b = &event->attr;

	return profile->contexts_named && event->contexts_named &&
	       !(profile->contexts_named & event->contexts_named) && a->type == b->type &&
	       a->config == b->config && a->exclude_user == b->exclude_user &&
	       a->exclude_kernel == b->exclude_kernel;
}

static struct profile *join_profile(struct profiles *profiles, struct recorded_event *event)
{
	struct profile *profile = NULL;

	for (size_t i = 0; i < profiles->all->len && !profile; i++)
		if (differs_only_in_context(profile_at(profiles, i), event))
			profile = profiles->all->pdata[i];
	if (!profile) {
		profile = g_new0(struct profile, 1);
		profile->events = g_ptr_array_new();
		profile->attr = &event->attr;
		profile->contexts_measurable = event->contexts_measurable;
		histogram_init(&profile->traces);
		histogram_init(&profile->branches);
		histogram_init(&profile->registers);
		histogram_init(&profile->aborts);
		g_ptr_array_add(profiles->all, profile);
	}
	profile->contexts_named |= event->contexts_named;
	g_ptr_array_add(profile->events, event);
	return profile;
}

void profiles_update(struct profiles *profiles)
{
	while (profiles->by_event->len < profiles->description->events->len) {
		struct recorded_event *event = description_event(profiles->description,
								 profiles->by_event->len);
		bool wanted = filter_wants_event(&profiles->settings->filter, event);

		g_ptr_array_add(profiles->by_event, wanted ? join_profile(profiles, event) : NULL);
	}
}

static void begin_trace(struct trace *trace, unsigned int keeps, const struct hit *hit)
{
	const struct sample *sample = hit->sample;

	*trace = (struct trace){
		.comm = keeps & KEEP_COMM ? hit->thread->comm : NULL,
		.transaction = keeps & KEEP_TRANSACTION ? sample->transaction : 0,
		.weight = keeps & KEEP_WEIGHT ? sample->weight : 0,
		.pid = keeps & KEEP_PID ? sample->pid : 0,
		.tid = keeps & KEEP_TID ? sample->tid : 0,
		.cpu = keeps & KEEP_CPU ? sample->cpu : 0,
		.context = keeps & KEEP_CONTEXT ? sample->context : 0,
	};
}

static inline uint32_t frame_id(unsigned int keeps, const struct place *place)
{
	return keeps & KEEP_ADDRESS ? place->id : place->function->id;
}

static void count_trace(struct profile *profile, const struct trace *trace, uint64_t weight)
{
	histogram_add(&profile->traces, trace, sizeof(*trace) + trace->depth * sizeof(uint32_t),
		      weight);
	profile->traces_weight += weight;
}

static void add_branch_traces(struct profiles *profiles, struct profile *profile,
			      const struct hit *hit)
{
	struct trace *trace = profiles->trace;

	trace->depth = 2;
	for (size_t i = 0; i < hit->sample->branch_count; i++) {
		const struct branch *branch = &hit->sample->branches[i];

		trace->frames[0] = frame_id(profiles->keeps,
					    resolve_any(hit->resolver, hit->thread, branch->from));
		trace->frames[1] = frame_id(profiles->keeps,
					    resolve_any(hit->resolver, hit->thread, branch->to));
		trace->prediction = branch->flags & (BRANCH_MISPREDICTED | BRANCH_PREDICTED);
		count_trace(profile, trace, 1);
	}
}

static void add_trace(struct profiles *profiles, struct profile *profile, const struct hit *hit)
{
	const struct stack *stack = profiles->stack;
	struct trace *trace = profiles->trace;
	unsigned int keeps = profiles->keeps;
	size_t depth = 1;

	trace->frames[0] = frame_id(keeps, hit->place);
	if (keeps & KEEP_CALLERS) {
		size_t first;

		stack_of_sample(hit->resolver, hit->thread, hit->sample, profiles->stack);
		first = stack->depth && stack->frames[0].place->function == hit->place->function;
		for (size_t i = first; i < stack->depth; i++)
			trace->frames[depth++] = frame_id(keeps, stack->frames[i].place);
	}
	trace->depth = depth;
	count_trace(profile, trace, hit->sample->period);
}

void profiles_add(struct profiles *profiles, const struct hit *hit, bool passes_filters)
{
	const struct sample *sample = hit->sample;
	const struct settings *settings = profiles->settings;
	struct profile *profile;

	if (sample->event->index >= profiles->by_event->len)
		profiles_update(profiles);
	profile = profiles->by_event->pdata[sample->event->index];
	if (!profile)
		return;

	profiles->first_ns = MIN(profiles->first_ns, sample->time);
	profiles->last_ns = MAX(profiles->last_ns, sample->time);
	profile->samples_seen++;
	if (!passes_filters)
		return;
	profile->samples++;
	profile->weight += sample->period;
	profile->samples_by_context[sample->context]++;
	profile->weight_by_context[sample->context] += sample->period;
	profile->branch_entries += sample->branch_count;

	begin_trace(profiles->trace, profiles->keeps, hit);
	if (profiles->keeps & KEEP_BRANCH)
		add_branch_traces(profiles, profile, hit);
	else if (profiles->keeps)
		add_trace(profiles, profile, hit);

	if (!format_has_tables(settings->format))
		return;
	if (settings->tables & TABLE_BRANCHES && has_branches(profile->attr))
		branches_count(&profile->branches, hit);
	if (settings->tables & TABLE_REGS)
		registers_count(&profile->registers, hit, settings->registers);
	if (settings->tables & TABLE_ABORTS && sample->transaction)
		aborts_count(&profile->aborts, hit);
}

uint64_t profiles_duration_ns(const struct profiles *profiles)
{
	if (profiles->description->duration_ns)
		return profiles->description->duration_ns;
	return profiles->last_ns ? profiles->last_ns - profiles->first_ns : 0;
}

char *profile_name(const struct profile *profile)
{
	GString *name = g_string_new(NULL);

	for (size_t i = 0; i < profile->events->len; i++) {
		const struct recorded_event *event = profile->events->pdata[i];

		g_string_append_printf(name, i ? ",%s" : "%s", event->name);
	}
	return g_string_free(name, false);
}

uint64_t profile_lost(const struct profile *profile)
{
	uint64_t lost = 0;

	for (size_t i = 0; i < profile->events->len; i++)
		lost += event_lost(profile->events->pdata[i]);
	return lost;
}

const char *profile_context_absence(const struct profile *profile, unsigned int context)
{
	if (!(profile->contexts_measurable >> context & 1))
		return "not measurable";
	if (profile->contexts_named && !(profile->contexts_named >> context & 1))
		return "not recorded";
	return NULL;
}

bool profile_shows_context(const struct profile *profile, unsigned int context)
{
	if (context == PMUSAMP_CONTEXT_UNKNOWN)
		return profile->contexts_measurable && profile->samples_by_context[context];
	return !profile_context_absence(profile, context);
}
