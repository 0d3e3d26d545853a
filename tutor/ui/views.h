/* The tutor's screens. Each function puts one on top of the display. */
#ifndef TUTOR_UI_VIEWS_H
#define TUTOR_UI_VIEWS_H

#include "tutor/ui/display.h"

struct definition;

/* Opens the view that the request names, if it names one. */
void views_open(struct ui *ui, enum request request);

/* These two need no course. */
void help_view_open(struct display *display);
void trouble_view_open(struct display *display, const char *message);

void outline_view_open(struct ui *ui);
void paths_view_open(struct ui *ui);
void search_view_open(struct ui *ui, const char *query);
/* The first question that was missed, which leads to the others. */
void missed_view_open(struct ui *ui);
void glossary_view_open(struct ui *ui);
void reference_view_open(struct ui *ui);

/* These are about ui->exercise. */
void solution_view_open(struct ui *ui);
void history_view_open(struct ui *ui);
void compiler_view_open(struct ui *ui);
void explanation_view_open(struct ui *ui);
void map_view_open(struct ui *ui);
void steps_view_open(struct ui *ui);
void profile_view_open(struct ui *ui);
void timeline_view_open(struct ui *ui);
void picture_view_open(struct ui *ui);
/* Runs the `main` of its file. */
void main_view_open(struct ui *ui);

/* Scrolls the glossary or the quick reference on top to that entry. */
void definitions_view_seek(struct view *view, const struct definition *definition);

#endif
