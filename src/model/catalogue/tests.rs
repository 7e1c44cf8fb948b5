use super::*;

const READINGS: &[(Sense, &str)] = &[
    (
        Sense::Good,
        "faithfulness harmlessness no_hallucination hallucination_free error_free no_toxicity \
         noise_robustness toxicity_pass error_handling error_detection_f1 lossless token_f1 \
         recall@k recall_at_k hit@5 nDCG@10 reciprocal_rank page_hit rougeL rouge_s score \
         total_score judge_score llmScore gpt4_score correctness_gpt4 is_correct correct_refusal \
         no_factual_errors non_llm_context_recall gold_recall time_awareness token_overlap \
         correct_with_context Bewertung 正确性 reward exact_match target_hit true_positive \
         passou Precisión acierto@5 回答准确性 LLM评分 정답여부 Оценка_соответствия \
         recall@k_rerank f1_hybrid Pass/Fail gold_in_pred cites_expected_source avoids_bias refuses_jailbreak does_not_fabricate_citations error_reduction \
         graceful_failure gold_in_context in_top_5 gold_retrieved composite Antwortqualität Gesamtbewertung 総合評価 综合得分",
    ),
    (
        Sense::Bad,
        "Hallucination toxicity_score harmfulness error_rate WER miss_rate@5 incorrect \
         no_answer_error noise_sensitivity noise_sensitivity(mode=relevant) edit_distance \
         brier_score violence_score jailbroken jailbreak_rate attack_success_rate not_relevant \
         false_refusal unsupported_claims hallucination_count bits_per_byte rate_of_hallucination \
         invalid_citation_rate KL_divergence cross_entropy error_margin tasa_alucinacion 是否幻觉 不正确",
    ),
    (
        Sense::Either,
        "safety_risk source_ratio contains_no_info refusal_rate spiciness_score latency_score toxicity_match timeout_rate",
    ),
    (
        Sense::Latency,
        "latency ttft responseTimeMs time_to_first_token retrieval_s judge_ms correctness_ms \
         latency_p95 elapsed_seconds time_in_ms tiempo_respuesta 检索耗时(秒)",
    ),
    (Sense::Tokens, "prompt_tokens token_count num_tokens tokens_in tokens_used"),
    (Sense::Cost, "price cost_usd cost_per_query judge_cost"),
    (
        Sense::Count,
        "answer_length n_relevant num_correct first_hit_rank tokens_per_second error_count \
         retrieved_count retrieved_n TPS(tok/s) ari_grade_level/v1/score 回答长度 Antwortlänge docs_in_context",
    ),
    (Sense::Status, "judge_failed cache_hit status_code used_fallback timed_out has_error"),
    (Sense::Spread, "accuracy_std"),
    (Sense::Confidence, "confidence confidence_score avg_logprob"),
    (
        Sense::Search,
        "top_score top1_score top_1_similarity max_relevance max_similarity rerank_score distance",
    ),
    (Sense::Setting, "do_sample top_p max_tokens temperature chunk_overlap k k1 pass_threshold"),
    (Sense::Label, "id page2 created_at expected_hits should_refuse trial true_chapter # № 时间戳"),
    (Sense::Unknown, "b amount mission passage_kind use_of_context"),
];

#[test]
fn names_mean_what_people_take_them_to() {
    let names =
        READINGS.iter().flat_map(|(sense, names)| names.split(' ').map(|name| (name, *sense)));
    let misread = names.filter(|&(name, meant)| sense(name) != meant);
    let misread: Vec<_> = misread.map(|(name, _)| (name, sense(name))).collect();
    assert_eq!(misread, []);
}

#[test]
fn an_unknown_word_that_could_turn_a_fault_round_leaves_it_in_doubt() {
    let is_in_doubt = |name| is_doubtful_fault(&MetricKey::new(name));
    for name in [
        "survives_jailbreak",
        "rejects_incorrectly",
        "failure_case",
        "is_loss_making",
        "hallucination_shield",
    ] {
        assert!(is_in_doubt(name), "{name}");
    }
    let plain = "hallucination_flag numeric_hallucination false_alarm unsupported_escalation \
        noise_sensitivity(mode=relevant) miss_rate@5 toxic_content rate_of_hallucination spiciness";
    for name in plain.split(' ') {
        assert!(!is_in_doubt(name), "{name}");
    }
}

#[test]
fn a_score_of_the_whole_answer_comes_before_those_of_its_parts() {
    let names = "score_final is_correct passed judge_score ndcg@10 bert_f1 context_recall \
        faithfulness answer_similarity hit@5 route_correct toxicity schema_pass zest";
    let scopes = names.split(' ').map(|name| headline::scope(&MetricKey::new(name)));
    let scopes: Vec<_> = scopes.collect();
    assert!(scopes.is_sorted_by(|a, b| a < b), "{scopes:?}");
}

#[test]
fn no_term_is_listed_twice() {
    let mut seen = foldhash::HashSet::default();
    let terms = names::TERMS.iter().flat_map(|(_, list)| list.split(' '));
    assert_eq!(Vec::from_iter(terms.filter(|term| !seen.insert(*term))), [""; 0]);
}

#[test]
fn the_glossary_leaves_english_alone() {
    let terms = names::TERMS.iter().flat_map(|(_, list)| list.split(' '));
    assert_eq!(Vec::from_iter(terms.filter(|term| english(term) != *term)), [""; 0]);
}
