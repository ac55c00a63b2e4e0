from django.forms.renderers import TemplatesSetting


class PortalRenderer(TemplatesSetting):
    form_template_name = "caregivers/forms/form.html"
    field_template_name = "caregivers/forms/field.html"
