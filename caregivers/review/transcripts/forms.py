"""Searching a resident's conversations."""

from django import forms


class ConversationSearch(forms.Form):
    q = forms.CharField(label="Words said", required=False, max_length=100, widget=forms.SearchInput)
