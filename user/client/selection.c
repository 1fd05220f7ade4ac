// SPDX-License-Identifier: GPL-2.0
#include "client/selection.h"

static int take_level(struct selection *selection, uint32_t level, struct error *error)
{
	selection->levels |= level;
	if (selection->levels == BOTH_LEVELS)
		return fail(error,
			    "--all-user and --all-kernel exclude each other; give only one.");
	return 0;
}

int selection_take(struct selection *selection, struct request *request, int option,
		   const char *value, struct error *error)
{
	switch (option) {
	case 'a':
		selection->all_cpus = true;
		return 0;
	case 'C':
		return parse_cpu_list(value, &request->cpus, error);
	case 'e':
		return parse_events(value, &request->list, error);
	case 'i':
		selection->no_inherit = true;
		return 0;
	case 'p':
		return parse_pid_list(value, "-p", 1, &request->pids, error);
	case 't':
		return parse_pid_list(value, "-t", 1, &request->tids, error);
	case OPT_ALL_KERNEL:
		return take_level(selection, PMUSAMP_LEVEL_KERNEL, error);
	case OPT_ALL_USER:
		return take_level(selection, PMUSAMP_LEVEL_USER, error);
	case OPT_PFM_EVENTS:
		return parse_pfm_events(value, &request->list, error);
	default:
		return 0;
	}
}

bool selection_names_targets(const struct selection *selection, const struct request *request)
{
	return selection->all_cpus || request->cpus.words || request_has_targets(request);
}

void selection_notice_overrides(const struct selection *selection, const struct request *request)
{
	if (selection->all_cpus && request_has_targets(request))
		notice("-p and -t override -a.");
}
